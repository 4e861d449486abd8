# Lists Lua's source files: the core, which is all that `luac` needs, and the standard libraries.

# The release archive has them in src/, and Lua's git mirror at the top.
set(luasf_lua_dir "${LUASF_LUA_ROOT}/src")
if(EXISTS "${LUASF_LUA_ROOT}/lua.h")
    set(luasf_lua_dir "${LUASF_LUA_ROOT}")
endif()

set(lua_core_sources
    lapi lauxlib lcode lctype ldebug ldo ldump lfunc lgc llex lmem lobject lopcodes lparser lstate lstring ltable ltm
    lundump lvm lzio)
set(lua_library_sources lbaselib lcorolib ldblib linit liolib lmathlib loadlib loslib lstrlib ltablib lutf8lib)
foreach(sources IN ITEMS lua_core_sources lua_library_sources)
    list(TRANSFORM ${sources} PREPEND "${luasf_lua_dir}/")
    list(TRANSFORM ${sources} APPEND .c)
endforeach()
