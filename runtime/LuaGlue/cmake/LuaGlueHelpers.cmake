# Functions that LuaGlue, LuaSF and modules of generated bindings share.

# Sets `result` to whether the platform is one on which everything is linked statically.
function(luaglue_is_mobile result)
    if(CMAKE_SYSTEM_NAME MATCHES "^(iOS|Android|OHOS|Emscripten)$")
        set(${result} ON PARENT_SCOPE)
    else()
        set(${result} OFF PARENT_SCOPE)
    endif()
endfunction()

# Sets `result` to the files at any depth under `dir` that match the patterns. `dir` itself is taken literally.
function(luaglue_glob result dir)
    string(REGEX REPLACE "([][*?])" "[\\1]" literal "${dir}")
    list(TRANSFORM ARGN PREPEND "${literal}/")
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
    # Editors and file managers leave hidden files such as .#A.cpp and ._A.cpp, and hidden folders.
    foreach(file IN LISTS files)
        file(RELATIVE_PATH name "${dir}" "${file}")
        if(name MATCHES "(^|/)[.#]")
            list(REMOVE_ITEM files "${file}")
        endif()
    endforeach()
    set(${result} "${files}" PARENT_SCOPE)
endfunction()

# Replaces the sources in the list `variable` with the file `name`, which includes them all by their paths from `dir`, an
# include folder. That spares parsing the standard headers for each source. Unlike the file of CMake's own unity build,
# this one has no absolute paths, so a compiler cache can share its object between workspaces.
function(luaglue_join_sources variable name dir)
    if(LUAGLUE_SEPARATE_SOURCES)
        return()
    endif()
    set(includes "")
    foreach(source IN LISTS ${variable})
        file(RELATIVE_PATH source "${dir}" "${source}")
        string(APPEND includes "#include <${source}>\n")
    endforeach()
    file(CONFIGURE OUTPUT ${name} CONTENT "@includes@" @ONLY)
    set(${variable} "${CMAKE_CURRENT_BINARY_DIR}/${name}" PARENT_SCOPE)
endfunction()

# Stops unless `include_dir` holds Lua 5.5's headers.
function(luaglue_require_lua include_dir)
    file(STRINGS "${include_dir}/lua.h" lines REGEX "^#define LUA_VERSION_(MAJOR|MINOR|RELEASE)(_N)?[ \t]+\"?[0-9]")
    string(REGEX MATCHALL "[0-9]+" numbers "${lines}")
    list(JOIN numbers "." found)
    if(NOT found MATCHES "^5\\.5\\.")
        message(FATAL_ERROR "${include_dir}/lua.h is from Lua ${found}, but Lua 5.5 is needed.")
    endif()
endfunction()

# Compiles `target` for cheap calls between Lua and C++: hidden symbols, and no detour through the PLT. A parent's unity
# build is turned off, because generated units and Lua's files reuse private names.
function(luaglue_tune_target target)
    set_target_properties(${target} PROPERTIES
        POSITION_INDEPENDENT_CODE ON
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON
        CXX_SCAN_FOR_MODULES OFF
        UNITY_BUILD OFF)
    if(MSVC)
        target_compile_options(${target} PRIVATE
            "$<$<COMPILE_LANGUAGE:C,CXX>:/utf-8>" "$<$<COMPILE_LANGUAGE:CXX>:/permissive-;/EHsc;/bigobj>")
    elseif(MINGW)
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wa,-mbig-obj>")
    elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        target_compile_options(${target} PRIVATE -fno-plt -fno-semantic-interposition)
    endif()
endfunction()

# Makes `char` text UTF-8 in a Windows program: its literals, its arguments, and the paths that it and Lua open. The
# program gets a UTF-8 manifest in place of the linker's default one.
function(luasf_use_utf8 target)
    if(WIN32)
        # The manifest is added as a resource, because link.exe splits the path of a manifest file at a comma.
        target_sources(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Utf8Manifest.rc")
    endif()
    if(MSVC)
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:/utf-8>")
        target_link_options(${target} PRIVATE /MANIFEST:NO)
    elseif(CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
        target_link_options(${target} PRIVATE LINKER:/MANIFEST:NO)
    endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/AddBindings.cmake")
