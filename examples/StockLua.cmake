# A stock interpreter from LUA_ROOT, and LuaGlue from LUAGLUE_ROOT, for the examples that need nothing of SFML.
include_guard(GLOBAL)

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
