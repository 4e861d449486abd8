cmake_minimum_required(VERSION 3.21)
if(POLICY CMP0156)
    cmake_policy(SET CMP0156 NEW)
endif()
# `luasf ship` and `luasf run --package` name another package, and its toolchain.
if(NOT DEFINED LUASF_PACKAGE)
    set(LUASF_PACKAGE "${CMAKE_CURRENT_SOURCE_DIR}/LuaSF")
    # This machine's compiler and luasf, as `luasf new` found them.
    include("${CMAKE_CURRENT_SOURCE_DIR}/local.cmake" OPTIONAL)
endif()
project(Game LANGUAGES C CXX)

add_subdirectory("${LUASF_PACKAGE}" LuaSF)

add_executable(game src/main.cpp src/Player.cpp)
target_include_directories(game PRIVATE src)
target_link_libraries(game PRIVATE LuaSF::LuaSF SFML::Graphics)
luasf_add_bindings(game MODULE game HEADERS src/Player.hpp STUB_DIR stubs)
luasf_add_game(game)
