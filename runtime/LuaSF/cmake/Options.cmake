# Declares LuaSF's options, and derives the linkage from them and from the platform.

# Declares a cache variable, unless the parent project set a normal variable of that name before add_subdirectory().
macro(luasf_option name type default help)
    if(NOT DEFINED ${name} OR DEFINED CACHE{${name}})
        set(${name} "${default}" CACHE ${type} "${help}")
    endif()
endmacro()

luasf_option(LUASF_GLUE_ROOT PATH "${CMAKE_CURRENT_SOURCE_DIR}/../LuaGlue" "The LuaGlue project")
cmake_path(ABSOLUTE_PATH LUASF_GLUE_ROOT NORMALIZE)
if(NOT TARGET LuaGlue::LuaGlue)
    if(NOT EXISTS "${LUASF_GLUE_ROOT}/CMakeLists.txt")
        message(FATAL_ERROR "LuaGlue is not in ${LUASF_GLUE_ROOT}. Put it beside LuaSF, or set LUASF_GLUE_ROOT.")
    endif()
    include("${LUASF_GLUE_ROOT}/cmake/LuaGlueHelpers.cmake")
endif()

luasf_option(LUASF_SFML_ROOT PATH "" "SFML's source project, or the prefix of an installed SFML 3")
luasf_option(LUASF_LUA_ROOT PATH "" "Lua 5.5's source tree, which holds src/lua.h")
luasf_option(LUASF_BUILD_STATIC BOOL OFF "Build everything as static libraries, as on mobile platforms")
luasf_option(LUASF_BUILD_SHARED_SFML BOOL ON "Build SFML as shared libraries")
luasf_option(LUASF_BUILD_RUNNER BOOL "${PROJECT_IS_TOP_LEVEL}" "Build the host library and luasf-run, which runs a script")
luasf_option(LUASF_KEEP_SYMBOLS BOOL OFF "Keep private symbols in a Clang Release build, for profilers")
luasf_option(LUASF_REBUILD_WHEN_REPLACED BOOL ON "Recompile all that uses LuaSF when its generated files change")
luasf_option(LUASF_GENERATE_LUA_STUB BOOL ON "Copy the editor stub to LUASF_LUA_STUB_OUTPUT")
luasf_option(LUASF_LUA_STUB_OUTPUT FILEPATH "${CMAKE_CURRENT_BINARY_DIR}/LuaSF.d.lua" "Where the editor stub goes")
set(LUASF_CALLBACK_CODECS_FILE "${CMAKE_CURRENT_SOURCE_DIR}/callback_codecs.json"
    CACHE FILEPATH "The manifest of special callback conversions" FORCE)
cmake_path(ABSOLUTE_PATH LUASF_LUA_STUB_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

luaglue_is_mobile(mobile)
if(mobile)
    set(LUASF_BUILD_STATIC ON)
    set(LUASF_BUILD_RUNNER OFF)
endif()
if(LUASF_BUILD_STATIC)
    set(LUASF_BUILD_SHARED_SFML OFF)
    set(luasf_library_type STATIC)
else()
    set(luasf_library_type SHARED)
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(MSVC)
    # SFML's dependencies need /utf-8 too: CMake writes their unity files in UTF-8, with the full path of each source.
    add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:/utf-8>")
    # CMake's scanner of resource files reports their headers in a legacy code page. In a folder with other than ASCII
    # letters, Ninja would then fail every build after the first.
    set(CMAKE_NINJA_CMCLDEPS_RC OFF)
endif()
