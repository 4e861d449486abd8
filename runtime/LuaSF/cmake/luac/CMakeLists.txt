# Lua's bytecode compiler. It is a separate project so that a cross build can compile luac for the host.
cmake_minimum_required(VERSION 3.21...3.31)
project(LuaSF_luac LANGUAGES C)

include(../LuaSources.cmake)
if(NOT EXISTS "${luasf_lua_dir}/luac.c")
    if(PROJECT_IS_TOP_LEVEL OR CMAKE_PROJECT_NAME STREQUAL "LuaSF")
        message(FATAL_ERROR "${luasf_lua_dir}/luac.c is missing. Use the source archive from lua.org.")
    endif()
    return()
endif()

add_executable(LuaSF_luac "${luasf_lua_dir}/luac.c")
if(luasf_lua_objects_target)
    target_sources(LuaSF_luac PRIVATE $<TARGET_OBJECTS:${luasf_lua_objects_target}>)
    target_link_libraries(LuaSF_luac PRIVATE ${CMAKE_DL_LIBS})
    add_dependencies(LuaSF_luac ${luasf_lua_objects_target})
else()
    target_sources(LuaSF_luac PRIVATE ${lua_core_sources})
endif()
set_target_properties(LuaSF_luac PROPERTIES
    OUTPUT_NAME luac
    C_STANDARD 99
    UNITY_BUILD OFF
    MSVC_RUNTIME_LIBRARY MultiThreaded
    INSTALL_RPATH ""
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>")
if(UNIX)
    target_link_libraries(LuaSF_luac PRIVATE m)
endif()
if(PROJECT_IS_TOP_LEVEL)
    # Package.cmake explains this line.
    install(CODE "set(CMAKE_CROSSCOMPILING OFF)" COMPONENT LuaSF)
    install(TARGETS LuaSF_luac DESTINATION tools COMPONENT LuaSF)
endif()
