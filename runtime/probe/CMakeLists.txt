# Tests a toolchain for `luasf doctor`. It writes findings.txt: one "ok|what|detail" or "gap|what|fix" a line, and
# one "platform|os|arch|compiler".
cmake_minimum_required(VERSION 3.21...3.31)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
project(Probe LANGUAGES C CXX)

function(report status what detail)
    file(APPEND "${PROJECT_BINARY_DIR}/findings.txt" "${status}|${what}|${detail}\n")
endfunction()

include(Platform.cmake)
report(platform "${luasf_os}" "${luasf_arch}|${luasf_compiler}")

include(CheckCXXSourceCompiles)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
check_cxx_source_compiles([[
    #include <concepts>
    #include <span>
    auto first(std::span<const int> items, std::integral auto skip) { return items[skip]; }
]] HAS_CXX20)
set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
if(HAS_CXX20)
    report(ok "C++20 compiler" "${compiler}")
else()
    report(gap "${compiler} cannot compile C++20" "install a newer compiler")
endif()

option(LUASF_BUILD_SHARED_SFML "" ON)
if(MINGW AND LUASF_BUILDS_SFML AND LUASF_BUILD_SHARED_SFML AND NOT LUASF_BUILD_STATIC)
    check_cxx_source_compiles("class __declspec(dllexport) [[deprecated]] Old {};" MIXES_ATTRIBUTES)
    if(NOT MIXES_ATTRIBUTES)
        report(gap "${compiler} cannot compile SFML's headers for DLLs"
            "install a newer MinGW-w64, or link SFML into LuaSF with `-- -DLUASF_BUILD_SHARED_SFML=OFF`")
    endif()
endif()

# A package for Windows holds the C++ runtime's DLLs, which the build finds with this same CMake module.
if(MSVC)
    set(CMAKE_INSTALL_SYSTEM_RUNTIME_LIBS_SKIP ON)
    include(InstallRequiredSystemLibraries)
    if(CMAKE_INSTALL_SYSTEM_RUNTIME_LIBS MATCHES "vcruntime")
        report(ok "C++ redistributable" "${MSVC_CRT_DIR}")
    else()
        report(gap "Visual Studio's C++ redistributable is missing, so a package would lack vcruntime140.dll"
            "add 'C++ 2022 Redistributable Update' in the Visual Studio Installer, or build with `-- -DMSVC_REDIST_DIR=DIR`")
    endif()
endif()

if(NOT LUASF_BUILDS_SFML OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

# A header of each library that SFML's source takes from the system, and the Debian package that has it.
set(libraries
    X11/Xlib.h=libx11-dev
    X11/extensions/Xrandr.h=libxrandr-dev
    X11/Xcursor/Xcursor.h=libxcursor-dev
    X11/extensions/XInput2.h=libxi-dev
    libudev.h=libudev-dev
    GL/gl.h=libgl1-mesa-dev)
if(SFML_USE_SYSTEM_DEPS OR NOT DEFINED SFML_USE_SYSTEM_DEPS)
    list(APPEND libraries
        freetype2/ft2build.h=libfreetype-dev
        harfbuzz/hb.h=libharfbuzz-dev
        FLAC/all.h=libflac-dev
        vorbis/codec.h=libvorbis-dev
        ogg/ogg.h=libogg-dev
        mbedtls/ssl.h=libmbedtls-dev
        libssh2.h=libssh2-1-dev)
endif()

foreach(library IN LISTS libraries)
    string(REGEX MATCH "(.*)=(.*)" library "${library}")
    unset(folder)
    find_path(folder ${CMAKE_MATCH_1} NO_CACHE)
    if(NOT folder)
        string(APPEND headers " ${CMAKE_MATCH_1}")
        string(APPEND packages " ${CMAKE_MATCH_2}")
    endif()
endforeach()
get_property(source GLOBAL PROPERTY LUASF_LINUX_HEADERS_FOUND)
if(headers AND LUASF_ZIG_VERSION)
    set(fix "copy X11/, GL/, KHR/ and libudev.h from the /usr/include of any Linux to ${LUASF_LINUX_HEADERS}")
    if(CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux" AND (NOT source OR source MATCHES "^/usr/(local/)?include$"))
        set(fix "apt install${packages}, or ${fix}")
    endif()
    report(gap "SFML needs system libraries whose headers are missing:${headers}" "${fix}")
elseif(source)
    report(ok "Headers of X11, OpenGL and udev" "from ${source}")
elseif(headers)
    report(gap "SFML needs system libraries whose headers are missing:${headers}" "apt install${packages}")
else()
    report(ok "System libraries" "all that SFML needs")
endif()
