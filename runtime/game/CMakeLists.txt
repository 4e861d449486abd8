cmake_minimum_required(VERSION 3.21)
# This machine's compiler and luasf, as `luasf new` found them.
include("${CMAKE_CURRENT_SOURCE_DIR}/local.cmake" OPTIONAL)
project(Game LANGUAGES C CXX)

add_subdirectory(LuaSF)

add_executable(game src/main.cpp src/Player.cpp)
target_include_directories(game PRIVATE src)
target_link_libraries(game PRIVATE LuaSF::LuaSF SFML::Graphics)
target_compile_definitions(game PRIVATE GAME_SCRIPTS="${PROJECT_SOURCE_DIR}/scripts")
luasf_add_bindings(game MODULE game HEADERS src/Player.hpp STUB_DIR stubs)
luasf_copy_runtime_files(game)
luasf_use_utf8(game)
