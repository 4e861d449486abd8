# Source integration. Extract a source archive beside this file, and put SFML and Lua in third_party/.
cmake_minimum_required(VERSION 3.21)
project(Game LANGUAGES C CXX)

set(LUASF_SFML_ROOT "${PROJECT_SOURCE_DIR}/third_party/SFML")
set(LUASF_LUA_ROOT "${PROJECT_SOURCE_DIR}/third_party/Lua")
set(LUASF_LUA_STUB_OUTPUT "${PROJECT_SOURCE_DIR}/stubs/LuaSF.d.lua")
add_subdirectory(LuaSF)

add_executable(game ../main.cpp)
target_link_libraries(game PRIVATE LuaSF::LuaSF LuaSF_lua_shared)
luasf_copy_runtime_dlls(game)
