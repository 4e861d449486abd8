# luasf_add_game(), for source and packaged integration.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.31)

# Makes `target`, whose main() calls lua_sf::runHost, the program of the game in the calling folder.
function(luasf_add_game target)
    if(NOT TARGET LuaSF::Host)
        message(FATAL_ERROR "luasf_add_game needs a desktop package, or LUASF_BUILD_RUNNER=ON with LuaSF's source.")
    endif()
    luaglue_require_luasf(luasf_add_game)
    # target_link_libraries would fail if the caller uses its other signature, with or without keywords.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES LuaSF::Host)
    luasf_copy_runtime_files(${target})
    luasf_use_utf8(${target})

    # link-game writes the game's location beside the program, and luasf-program-CONFIG.txt tells luasf the program's.
    add_custom_target(${target}_link
        COMMAND "${LUASF_EXECUTABLE}" link-game "${CMAKE_CURRENT_SOURCE_DIR}" "$<TARGET_FILE_DIR:${target}>"
        COMMENT "Reading game.yaml"
        VERBATIM)
    add_dependencies(${target} ${target}_link)
    file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/luasf-program-$<CONFIG>.txt" CONTENT "$<TARGET_FILE:${target}>")

    # Keep this machine's paths and timestamps out of a program that is shipped.
    set(is_shipped "$<AND:$<CONFIG:Release,MinSizeRel>,$<COMPILE_LANGUAGE:C,CXX>>")
    foreach(folder IN ITEMS "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_BINARY_DIR}" ${LUASF_INCLUDE_DIR})
        if(MSVC)
            cmake_path(NATIVE_PATH folder native)
            target_compile_options(${target} PRIVATE "$<${is_shipped}:/d1trimfile:${native}>")
        else()
            target_compile_options(${target} PRIVATE "$<${is_shipped}:-ffile-prefix-map=${folder}=.>")
        endif()
    endforeach()
    if(MSVC)
        target_link_options(${target} PRIVATE "$<$<CONFIG:Release,MinSizeRel>:/Brepro>")
    elseif(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        target_link_options(${target} PRIVATE LINKER:--no-insert-timestamp)
    endif()
endfunction()

cmake_policy(POP)
