# Finds or adds SFML, and lists the targets of its five modules in luasf_sfml_targets.

set(sfml_modules Graphics Window Audio Network System)

if(TARGET sfml-system OR TARGET SFML::System)
    # The parent project's SFML is used as it is.
elseif(LUASF_SFML_ROOT AND EXISTS "${LUASF_SFML_ROOT}/CMakeLists.txt")
    function(luasf_add_sfml)
        set(BUILD_SHARED_LIBS ${LUASF_BUILD_SHARED_SFML})
        if(PROJECT_IS_TOP_LEVEL AND LUASF_BUILD_STATIC)
            # A static package lists the system libraries that SFML found, so it must see their targets.
            set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
        endif()
        add_subdirectory("${LUASF_SFML_ROOT}" SFML EXCLUDE_FROM_ALL)
    endfunction()
    luasf_add_sfml()
    include("${CMAKE_CURRENT_LIST_DIR}/SfmlShortcuts.cmake")
    luasf_take_sfml_shortcuts()
    # luasf has copied the objects of these dependencies from another variant's build, so no compiler is started.
    foreach(language IN ITEMS C CXX)
        set_property(TARGET ${LUASF_BORROWED_TARGETS} PROPERTY ${language}_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E true)
    endforeach()
    if(MINGW AND TARGET sfml-network)
        # SFML capitalizes two of Windows' libraries, which a cross linker on Linux then cannot find.
        foreach(property IN ITEMS LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
            get_property(libraries TARGET sfml-network PROPERTY ${property})
            string(REPLACE Crypt32 crypt32 libraries "${libraries}")
            string(REPLACE Dnsapi dnsapi libraries "${libraries}")
            set_property(TARGET sfml-network PROPERTY ${property} "${libraries}")
        endforeach()
    endif()
elseif(LUASF_SFML_ROOT AND EXISTS "${LUASF_SFML_ROOT}/include/SFML")
    find_package(SFML 3 REQUIRED CONFIG COMPONENTS ${sfml_modules}
        PATHS "${LUASF_SFML_ROOT}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
    foreach(module IN LISTS sfml_modules)
        set_target_properties(SFML::${module} PROPERTIES IMPORTED_GLOBAL ON)
    endforeach()
else()
    message(FATAL_ERROR
        "LUASF_SFML_ROOT is '${LUASF_SFML_ROOT}'. Set it to SFML's source project or to the prefix of an installed SFML 3.")
endif()

foreach(module IN LISTS sfml_modules)
    string(TOLOWER sfml-${module} target)
    if(NOT TARGET ${target})
        set(target SFML::${module})
    endif()
    if(NOT TARGET ${target})
        message(FATAL_ERROR "LuaSF binds all five SFML modules, but ${module} is not built.")
    endif()
    list(APPEND luasf_sfml_targets ${target})

    get_target_property(imported ${target} IMPORTED)
    if(PROJECT_IS_TOP_LEVEL AND NOT imported)
        # SFML picks an output folder of its own for DLLs.
        set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${luasf_runtime_dir}")
    endif()
endforeach()
list(GET luasf_sfml_targets -1 luasf_sfml_system)
