# What `luasf check` builds against an extracted package.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES CXX)

add_subdirectory("${PACKAGE}" LuaSF)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE LuaSF::LuaSF)
luasf_copy_runtime_files(consumer)

configure_file(check.lua check.lua COPYONLY)
enable_testing()
add_test(NAME consumer COMMAND consumer check.lua)
set_tests_properties(consumer PROPERTIES TIMEOUT 120)
