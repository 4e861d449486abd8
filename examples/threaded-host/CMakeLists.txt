cmake_minimum_required(VERSION 3.21)
project(ThreadedHost LANGUAGES C CXX)

set(LUASF_PACKAGE "${PROJECT_SOURCE_DIR}/../../output/result/embedded" CACHE PATH "A collected LuaSF package")
add_subdirectory("${LUASF_PACKAGE}" LuaSF)
find_package(Threads REQUIRED)

add_executable(threaded-host main.cpp)
target_link_libraries(threaded-host PRIVATE LuaSF::LuaSF Threads::Threads)
luasf_copy_runtime_files(threaded-host)
