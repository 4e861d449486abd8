# Packaged integration. Put the contents of an embedded archive in LuaSF/ beside this file.
cmake_minimum_required(VERSION 3.21)
project(Game LANGUAGES C CXX)

add_subdirectory(LuaSF)

add_executable(game ../main.cpp)
target_link_libraries(game PRIVATE LuaSF::LuaSF)
luasf_copy_runtime_files(game)
