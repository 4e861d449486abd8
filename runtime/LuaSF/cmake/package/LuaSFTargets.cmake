# The imported targets, variables and functions of the LuaSF package. All paths are relative to this file.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21...3.31)
include("${CMAKE_CURRENT_LIST_DIR}/LuaGlueHelpers.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/CopyRuntime.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddGame.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Replacement.cmake")

if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake" AND NOT LUASF_ZIG_VERSION)
    message(FATAL_ERROR "zig compiled this package's static libraries, so zig must link them. Configure a new build "
        "folder with --toolchain \"${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake\".")
elseif(LUASF_ZIG_VERSION AND APPLE AND NOT CMAKE_OSX_SYSROOT)
    message(FATAL_ERROR "Linking this package needs Apple's frameworks. Set SDKROOT to your MacOSX.sdk folder.")
endif()

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH luasf_package)
set(LUASF_INCLUDE_DIR "${luasf_package}/include" CACHE INTERNAL "")
set(LUASF_RUNTIME_DIR "${luasf_package}/bin" CACHE INTERNAL "")
set(LUASF_LIBRARY_DIR "${luasf_package}/lib" CACHE INTERNAL "")
set(LUASF_STUB_FILE "${luasf_package}/stub/LuaSF.d.lua" CACHE INTERNAL "")
set(LUASF_CALLBACK_CODECS_FILE "${luasf_package}/callback_codecs.json" CACHE INTERNAL "")

luasf_contents_id(luasf_id "${luasf_package}")
luaglue_glob(luasf_runtime_files "${LUASF_RUNTIME_DIR}" "*")
list(FILTER luasf_runtime_files EXCLUDE REGEX "/luasf-run([.]exe)?$")
set(LUASF_RUNTIME_FILES "${luasf_runtime_files}" CACHE INTERNAL "")
set(LUASF_RUNTIME_DLLS "${luasf_runtime_files}" CACHE INTERNAL "")
set_property(GLOBAL PROPERTY LUASF_RUNTIME_FILES "${luasf_runtime_files}")

function(luasf_import name type)
    cmake_parse_arguments(arg "" "FILE;IMPLIB;SONAME" "DEFINITIONS;LINK_OPTIONS;LINKS" ${ARGN})
    list(APPEND arg_DEFINITIONS LUASF_CONTENTS=${luasf_id})
    add_library(${name} ${type} IMPORTED GLOBAL)
    set_target_properties(${name} PROPERTIES
        IMPORTED_LOCATION "${luasf_package}/${arg_FILE}"
        INTERFACE_INCLUDE_DIRECTORIES "${LUASF_INCLUDE_DIR}"
        INTERFACE_COMPILE_DEFINITIONS "${arg_DEFINITIONS}"
        INTERFACE_LINK_OPTIONS "${arg_LINK_OPTIONS}"
        INTERFACE_LINK_LIBRARIES "${arg_LINKS}")
    if(arg_IMPLIB)
        set_target_properties(${name} PROPERTIES IMPORTED_IMPLIB "${luasf_package}/${arg_IMPLIB}")
    elseif(arg_SONAME AND APPLE)
        set_target_properties(${name} PROPERTIES IMPORTED_SONAME "@rpath/${arg_SONAME}")
    elseif(arg_SONAME)
        set_target_properties(${name} PROPERTIES IMPORTED_SONAME "${arg_SONAME}")
    endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/LuaSFLibraries.cmake")
set_target_properties(LuaSF::LuaSF LuaGlue::LuaGlue PROPERTIES INTERFACE_COMPILE_FEATURES cxx_std_20)

foreach(module IN ITEMS Graphics Window Audio Network System Main)
    string(TOLOWER ${module} lower)
    if(TARGET LuaSF::sfml-${lower} AND NOT TARGET SFML::${module})
        add_library(SFML::${module} ALIAS LuaSF::sfml-${lower})
    endif()
endforeach()
