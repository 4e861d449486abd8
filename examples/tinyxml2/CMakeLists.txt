# Binds the system's tinyxml2 as the Lua module `xml`, with LuaGlue alone, and builds a stock interpreter to load it:
#   cmake -S . -B build -DLUAGLUE_ROOT=output/LuaGlue -DLUA_ROOT=third_party/Lua && cmake --build build
#   cd build && ./lua ../catalog.lua
cmake_minimum_required(VERSION 3.21)
project(Xml LANGUAGES C CXX)

file(GLOB lua_sources "${LUA_ROOT}/src/*.c")
list(FILTER lua_sources EXCLUDE REGEX "/luac?\\.c$")
add_library(lua_core SHARED ${lua_sources})
target_include_directories(lua_core PUBLIC "${LUA_ROOT}/src")
target_compile_definitions(lua_core PRIVATE LUA_USE_LINUX)
target_link_libraries(lua_core PRIVATE m ${CMAKE_DL_LIBS})
add_executable(lua "${LUA_ROOT}/src/lua.c")
target_link_libraries(lua PRIVATE lua_core)

set(LUAGLUE_LUA_TARGET lua_core)
add_subdirectory("${LUAGLUE_ROOT}" LuaGlue)

add_library(xml MODULE)
target_link_libraries(xml PRIVATE tinyxml2)
luasf_add_bindings(xml MODULE xml RULES tinyxml2.yaml STRICT)
