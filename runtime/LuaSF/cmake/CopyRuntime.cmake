# Puts the shared libraries beside a program. Source and packaged integration share this file.

# Records the shared libraries among the given targets, under the names by which programs load them.
function(luasf_set_runtime_targets)
    set(files ${luasf_compiler_runtime})
    foreach(target IN LISTS ARGN)
        get_target_property(type ${target} TYPE)
        if(type STREQUAL "SHARED_LIBRARY")
            if(WIN32)
                list(APPEND files "$<TARGET_FILE:${target}>")
            else()
                list(APPEND files "$<TARGET_SONAME_FILE:${target}>")
            endif()
        endif()
    endforeach()
    set_property(GLOBAL PROPERTY LUASF_RUNTIME_FILES "${files}")
endfunction()

function(luasf_copy_runtime_files target)
    get_property(files GLOBAL PROPERTY LUASF_RUNTIME_FILES)
    if(NOT files)
        return()
    endif()
    add_custom_command(TARGET ${target} POST_BUILD
        COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${files} "$<TARGET_FILE_DIR:${target}>"
        VERBATIM)
    # A new DLL with the same exports would not relink the program, and so would not be copied.
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${files})
    if(APPLE)
        set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "@loader_path")
    elseif(UNIX)
        set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "$ORIGIN")
    endif()
endfunction()

function(luasf_copy_runtime_dlls target)
    luasf_copy_runtime_files(${target})
endfunction()
