cmake_minimum_required(VERSION 3.21...3.31)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT DEFINED CMAKE_SYSTEM_NAME AND CMAKE_HOST_APPLE)
    set(CMAKE_OSX_DEPLOYMENT_TARGET 13.0 CACHE STRING "The oldest macOS that can run the libraries")
endif()
project(LuaSF VERSION 0.1.0 DESCRIPTION "SFML for Lua 5.5" LANGUAGES C CXX)

include(cmake/Options.cmake)
if(PROJECT_IS_TOP_LEVEL)
    include(cmake/TopLevel.cmake)
endif()
include(cmake/Lua.cmake)
include(cmake/Sfml.cmake)
include(cmake/CopyRuntime.cmake)
include(cmake/AddGame.cmake)
include(cmake/Replacement.cmake)
set(luasf_id "")
if(LUASF_REBUILD_WHEN_REPLACED)
    luasf_contents_id(luasf_id "${CMAKE_CURRENT_SOURCE_DIR}")
endif()

find_package(Threads REQUIRED)
if(NOT TARGET LuaGlue::LuaGlue)
    set(LUAGLUE_LUA_TARGET LuaSF_lua_shared)
    if(LUASF_BUILD_STATIC)
        set(LUAGLUE_BUILD_SHARED OFF)
    endif()
    add_subdirectory("${LUASF_GLUE_ROOT}" LuaGlue)
    list(APPEND luasf_own_targets LuaGlue)
endif()

luaglue_glob(binding_sources "${CMAKE_CURRENT_SOURCE_DIR}" "src/bindings/*.cpp")
luaglue_glob(support_sources "${CMAKE_CURRENT_SOURCE_DIR}" "src/*.cpp")
list(REMOVE_ITEM support_sources ${binding_sources})
luaglue_join_sources(support_sources Support.cpp "${CMAKE_CURRENT_SOURCE_DIR}/src")
add_library(LuaSF_bindings OBJECT LuaSF.cpp ${binding_sources})
add_library(LuaSF ${luasf_library_type} ${support_sources} $<TARGET_OBJECTS:LuaSF_bindings>)
add_library(LuaSF::LuaSF ALIAS LuaSF)
list(APPEND luasf_own_targets LuaSF LuaSF_bindings)

foreach(target IN ITEMS LuaSF LuaSF_bindings)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_compile_definitions(${target} PRIVATE LUASF_EXPORTS PUBLIC $<$<BOOL:${LUASF_BUILD_STATIC}>:LUASF_STATIC>)
    target_include_directories(${target} PUBLIC include PRIVATE src)
    target_link_libraries(${target} PUBLIC LuaGlue::LuaGlue PRIVATE ${luasf_sfml_targets} Threads::Threads ${CMAKE_DL_LIBS})
    luaglue_tune_target(${target})
endforeach()
if(LUASF_REBUILD_WHEN_REPLACED)
    foreach(target IN ITEMS LuaGlue LuaSF LuaSF_bindings)
        if(TARGET ${target})
            target_compile_definitions(${target} PUBLIC LUASF_CONTENTS=${luasf_id})
        endif()
    endforeach()
endif()
target_include_directories(LuaSF SYSTEM INTERFACE "$<TARGET_PROPERTY:${luasf_sfml_system},INTERFACE_INCLUDE_DIRECTORIES>")
if(NOT LUASF_BUILD_STATIC)
    set_target_properties(LuaSF PROPERTIES PREFIX "")
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Darwin" AND CMAKE_CXX_COMPILER_ID STREQUAL "AppleClang"
        AND (CMAKE_OSX_ARCHITECTURES STREQUAL "arm64" OR (NOT CMAKE_OSX_ARCHITECTURES AND CMAKE_SYSTEM_PROCESSOR STREQUAL "arm64")))
    # The option is set on the target, because the Xcode generator refuses per-configuration options on a source file.
    target_compile_options(LuaSF_bindings PRIVATE $<$<CONFIG:Release>:-Os>)
endif()
luasf_optimize_at_link_time(${luasf_own_targets})

if(PROJECT_IS_TOP_LEVEL)
    add_custom_target(LuaSF_build_outputs ALL)
else()
    add_custom_target(LuaSF_build_outputs)
endif()
add_dependencies(LuaSF_build_outputs LuaSF)

if(LUASF_GENERATE_LUA_STUB)
    file(CONFIGURE OUTPUT contents.txt CONTENT "${luasf_id}")
    # An unchanged stub keeps its date. Without the stamp file, that old date would rerun the copy on every build.
    add_custom_command(OUTPUT stub.stamp
        COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${CMAKE_CURRENT_SOURCE_DIR}/LuaSF.d.lua" "${LUASF_LUA_STUB_OUTPUT}"
        COMMAND "${CMAKE_COMMAND}" -E touch stub.stamp
        BYPRODUCTS "${LUASF_LUA_STUB_OUTPUT}"
        DEPENDS LuaSF.d.lua "${CMAKE_CURRENT_BINARY_DIR}/contents.txt"
        COMMENT "Copying LuaSF.d.lua"
        VERBATIM)
    add_custom_target(LuaSF_lua_stub DEPENDS stub.stamp)
    add_dependencies(LuaSF LuaSF_lua_stub)
endif()

if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(cmake/luac luac EXCLUDE_FROM_ALL)
endif()
if(TARGET LuaSF_luac)
    add_dependencies(LuaSF_build_outputs LuaSF_luac)
endif()

set(luasf_runtime_targets LuaSF LuaGlue::LuaGlue LuaSF_lua_shared ${luasf_sfml_targets})
luasf_set_runtime_targets(${luasf_runtime_targets})
if(LUASF_BUILD_RUNNER)
    include(cmake/Runner.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Package.cmake)
    include(cmake/BuildInfo.cmake)
endif()
