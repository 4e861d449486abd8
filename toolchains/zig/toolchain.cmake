# A toolchain that needs only zig, and no shell. luasf puts the target's values above this text: CMAKE_SYSTEM_NAME,
# LUASF_ZIG_TARGET, LUASF_ZIG_VERSION and LUAGLUE_CLANG_ARGS. A package has the result as cmake/toolchain.cmake.

# CMake reads this file again after its own rules for each language, as CMAKE_USER_MAKE_RULES_OVERRIDE.
if(CMAKE_SYSTEM_SPECIFIC_INFORMATION_LOADED)
    foreach(language IN ITEMS C CXX OBJC OBJCXX)
        # CMAKE_AR can have no arguments, so zig's subcommand goes into the rules.
        set(CMAKE_${language}_ARCHIVE_CREATE "<CMAKE_AR> ar qc <TARGET> <LINK_FLAGS> <OBJECTS>")
        set(CMAKE_${language}_ARCHIVE_APPEND "<CMAKE_AR> ar q <TARGET> <LINK_FLAGS> <OBJECTS>")
        set(CMAKE_${language}_ARCHIVE_FINISH "<CMAKE_AR> ranlib <TARGET>")
        foreach(rule IN ITEMS CREATE_SHARED_MODULE CREATE_SHARED_LIBRARY LINK_EXECUTABLE)
            if(CMAKE_${language}_${rule})
                string(REPLACE "<CMAKE_AR> qc" "<CMAKE_AR> ar qc" CMAKE_${language}_${rule} "${CMAKE_${language}_${rule}}")
            endif()
        endforeach()
        # zig's target triple names the oldest macOS. With a sysroot, zig would resolve every library folder inside it.
        set(CMAKE_${language}_OSX_DEPLOYMENT_TARGET_FLAG "")
        set(CMAKE_${language}_SYSROOT_FLAG "")
    endforeach()
    return()
endif()
set(CMAKE_USER_MAKE_RULES_OVERRIDE "${CMAKE_CURRENT_LIST_FILE}")

# luasf sets LUASF_ZIG. For a package's consumer who does not, FindZig.cmake searches for zig.
if(NOT LUASF_ZIG)
    include("${CMAKE_CURRENT_LIST_DIR}/FindZig.cmake")
endif()

string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${LUASF_ZIG_TARGET}")
# By default, zig adds debug information and run-time checks. A configuration's -g undoes the -s.
set(luasf_zig_flags -target ${LUASF_ZIG_TARGET} -s -fno-sanitize=undefined)
set(CMAKE_C_COMPILER "${LUASF_ZIG}" cc ${luasf_zig_flags})
set(CMAKE_CXX_COMPILER "${LUASF_ZIG}" c++ ${luasf_zig_flags})
set(CMAKE_AR "${LUASF_ZIG}")
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
# zig keeps every preprocessed source in its cache for good, so ccache must not preprocess.
foreach(launcher IN ITEMS CMAKE_C_COMPILER_LAUNCHER CMAKE_CXX_COMPILER_LAUNCHER)
    if(${launcher} MATCHES "^[^;]*ccache[^;]*$")
        set(${launcher} "${CMAKE_COMMAND}" -E env CCACHE_DEPEND=1 "${${launcher}}")
    endif()
endforeach()

# Search only LUASF_ZIG_ROOT. This machine's headers and libraries are for another system, or a newer version of it.
if(NOT LUASF_ZIG_ROOT)
    set(LUASF_ZIG_ROOT "${CMAKE_BINARY_DIR}/zig-root")
endif()
list(APPEND CMAKE_FIND_ROOT_PATH "${LUASF_ZIG_ROOT}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind IN ITEMS INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES LUASF_ZIG LUASF_ZIG_ROOT)

if(CMAKE_SYSTEM_NAME STREQUAL "Windows")
    set(CMAKE_RC_COMPILER "${LUASF_ZIG}")
    set(CMAKE_RC_COMPILE_OBJECT "<CMAKE_RC_COMPILER> rc /:auto-includes gnu /c65001 <DEFINES> <INCLUDES> /fo <OBJECT> -- <SOURCE>")
    # Without optimization, zig would write a timestamp into a program.
    foreach(kind IN ITEMS EXE SHARED MODULE)
        set(CMAKE_${kind}_LINKER_FLAGS_INIT -Wl,-Brepro)
    endforeach()
elseif(CMAKE_SYSTEM_NAME STREQUAL "Darwin")
    set(CMAKE_OBJC_COMPILER ${CMAKE_C_COMPILER})
    set(CMAKE_OBJCXX_COMPILER ${CMAKE_CXX_COMPILER})
    # CMake requires install_name_tool, but calls it only to install a shared library under another name.
    set(CMAKE_INSTALL_NAME_TOOL "${LUASF_ZIG}")
    if(NOT CMAKE_OSX_SYSROOT)
        file(TO_CMAKE_PATH "$ENV{SDKROOT}" CMAKE_OSX_SYSROOT)
    endif()
    if(CMAKE_OSX_SYSROOT)
        list(APPEND CMAKE_FIND_ROOT_PATH "${CMAKE_OSX_SYSROOT}")
        set(frameworks "\"${CMAKE_OSX_SYSROOT}/System/Library/Frameworks\"")
        foreach(language IN ITEMS C CXX OBJC OBJCXX)
            set(CMAKE_${language}_FLAGS_INIT "-iframework ${frameworks} -idirafter \"${CMAKE_OSX_SYSROOT}/usr/include\"")
        endforeach()
        # The header padding leaves room for the load command that code signing adds.
        foreach(kind IN ITEMS EXE SHARED MODULE)
            set(CMAKE_${kind}_LINKER_FLAGS_INIT "-Wl,-headerpad,0x100 -F ${frameworks} -L \"${CMAKE_OSX_SYSROOT}/usr/lib\"")
        endforeach()
    endif()
endif()
