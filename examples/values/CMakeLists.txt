cmake_minimum_required(VERSION 3.21)
project(Values LANGUAGES C CXX)

set(LUASF_PACKAGE "${PROJECT_SOURCE_DIR}/../../output/result/embedded" CACHE PATH "A collected LuaSF package")
add_subdirectory("${LUASF_PACKAGE}" LuaSF)

add_executable(values main.cpp)
target_link_libraries(values PRIVATE LuaSF::LuaSF SFML::Graphics)
luasf_copy_runtime_files(values)
