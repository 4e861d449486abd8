# Lua's source files: what the compiler `luac` needs, and the standard libraries.

set(lua_core_sources
    lapi lauxlib lcode lctype ldebug ldo ldump lfunc lgc llex lmem lobject lopcodes lparser lstate lstring ltable ltm
    lundump lvm lzio)
set(lua_library_sources lbaselib lcorolib ldblib linit liolib lmathlib loadlib loslib lstrlib ltablib lutf8lib)
foreach(sources IN ITEMS lua_core_sources lua_library_sources)
    list(TRANSFORM ${sources} PREPEND "${LUASF_LUA_ROOT}/src/")
    list(TRANSFORM ${sources} APPEND .c)
endforeach()
