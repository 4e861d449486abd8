# Settings for a top-level build of LuaSF, whose libraries are shipped. They also apply to Lua, LuaGlue and SFML.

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
if(NOT DEFINED CMAKE_MSVC_DEBUG_INFORMATION_FORMAT)
    # Embed debug information in static libraries, because a separate PDB file would stay in the build folder.
    set(CMAKE_MSVC_DEBUG_INFORMATION_FORMAT "$<$<CONFIG:Debug,RelWithDebInfo>:Embedded>")
endif()

# Each library looks for the others in its own folder, so the package can be moved.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
if(APPLE)
    set(CMAKE_INSTALL_RPATH "@loader_path")
    set(CMAKE_INSTALL_NAME_DIR "@rpath")
else()
    set(CMAKE_INSTALL_RPATH "$ORIGIN")
endif()

# Makes the compiler write `name` in place of `folder`, so that binaries do not depend on where they were built.
function(luasf_hide_folder folder name)
    if(folder AND MSVC)
        cmake_path(NATIVE_PATH folder native)
        add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:/d1trimfile:${native}>")
    elseif(folder)
        set(option "-ffile-prefix-map=${folder}=${name}")
        # sccache hashes a compiler option's text, which here differs in every workspace, but only the effect of a
        # preprocessor option. It then ignores line numbers too, so a build with debug information keeps the first form.
        string(TOUPPER "FLAGS_${CMAKE_BUILD_TYPE}" of_config)
        set(flags " ${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS} ${CMAKE_C_${of_config}} ${CMAKE_CXX_${of_config}}")
        if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "sccache([.]exe)?$" AND NOT multi_config AND NOT flags MATCHES " -g")
            set(option "SHELL:-Xpreprocessor \"-fmacro-prefix-map=${folder}=${name}\"")
        endif()
        add_compile_options("$<$<NOT:$<COMPILE_LANGUAGE:RC>>:${option}>")
    endif()
endfunction()
luasf_hide_folder("${CMAKE_BINARY_DIR}" build)
luasf_hide_folder("${CMAKE_CURRENT_SOURCE_DIR}" LuaSF)
luasf_hide_folder("${LUASF_GLUE_ROOT}" LuaGlue)
luasf_hide_folder("${LUASF_LUA_ROOT}" Lua)
luasf_hide_folder("${LUASF_SFML_ROOT}" SFML)

# Keep timestamps and the linker's paths out of the binaries too.
if(LUASF_ZIG_VERSION)
    # zig's linkers refuse the options below. Its toolchain file turns timestamps off.
    luasf_hide_folder("${LUASF_ZIG_LIBRARY}" zig)
elseif(MSVC)
    add_link_options(/Brepro "/PDBALTPATH:%_PDB%")
elseif(MINGW)
    add_link_options(LINKER:--no-insert-timestamp)
elseif(APPLE AND CMAKE_HOST_APPLE)
    # Apple's linker leaves debug information in the object files, and records where each of them is.
    file(REAL_PATH "${CMAKE_BINARY_DIR}" objects_root)
    add_link_options("SHELL:-Xlinker -oso_prefix -Xlinker \"${objects_root}/\"")
endif()

# Windows does not include a C++ runtime, so a package ships the compiler's DLLs.
set(luasf_ships_compiler_runtime 1)
if(MSVC)
    set(CMAKE_INSTALL_SYSTEM_RUNTIME_LIBS_SKIP ON)
    include(InstallRequiredSystemLibraries)
    set(luasf_compiler_runtime ${CMAKE_INSTALL_SYSTEM_RUNTIME_LIBS})
    # Debug code needs the debug runtime, which comes with Visual Studio and may not be redistributed.
    set(luasf_ships_compiler_runtime "$<NOT:$<CONFIG:Debug>>")
elseif(MINGW AND NOT LUASF_ZIG_VERSION)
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
