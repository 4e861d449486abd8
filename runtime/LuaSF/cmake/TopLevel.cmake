# Settings for a build of LuaSF on its own, whose libraries are shipped. They reach Lua, LuaGlue and SFML too.

set(LUASF_DEFAULT_CONFIG Release CACHE STRING "The configuration to build when none is given")
get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(NOT multi_config AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE "${LUASF_DEFAULT_CONFIG}" CACHE STRING "The configuration to build" FORCE)
endif()

set(luasf_runtime_dir "${CMAKE_BINARY_DIR}/bin/$<CONFIG>/embedded")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${luasf_runtime_dir}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${luasf_runtime_dir}")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib/$<CONFIG>")
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Each library looks for the others beside itself, wherever it is moved.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
if(APPLE)
    set(CMAKE_INSTALL_RPATH "@loader_path")
    set(CMAKE_INSTALL_NAME_DIR "@rpath")
else()
    set(CMAKE_INSTALL_RPATH "$ORIGIN")
endif()

# Keep this machine's folders and clock out of the binaries. The last match wins, so inner folders come last.
if(MSVC)
    add_link_options(/Brepro "/PDBALTPATH:%_PDB%")
else()
    add_compile_options(
        "-ffile-prefix-map=${CMAKE_BINARY_DIR}=build"
        "-ffile-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}=LuaSF"
        "-ffile-prefix-map=${LUASF_GLUE_ROOT}=LuaGlue")
    if(LUASF_LUA_ROOT)
        add_compile_options("-ffile-prefix-map=${LUASF_LUA_ROOT}=Lua")
    endif()
    if(LUASF_SFML_ROOT)
        add_compile_options("-ffile-prefix-map=${LUASF_SFML_ROOT}=SFML")
    endif()
    if(MINGW)
        add_link_options(LINKER:--no-insert-timestamp)
    endif()
endif()

# Windows has no C++ runtime of its own, so the compiler's DLLs are shipped.
if(MSVC AND NOT LUASF_BUILD_STATIC)
    set(CMAKE_INSTALL_SYSTEM_RUNTIME_LIBS_SKIP ON)
    include(InstallRequiredSystemLibraries)
    set(luasf_compiler_runtime ${CMAKE_INSTALL_SYSTEM_RUNTIME_LIBS})
elseif(MINGW AND NOT LUASF_BUILD_STATIC)
    cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_dir)
    foreach(name IN ITEMS libstdc++-6 libgcc_s_seh-1 libgcc_s_dw2-1 libwinpthread-1 libc++ libunwind)
        unset(dll)
        find_file(dll ${name}.dll PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} "${compiler_dir}"
            PATH_SUFFIXES ../bin NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
        if(dll)
            list(APPEND luasf_compiler_runtime "${dll}")
        endif()
    endforeach()
endif()
