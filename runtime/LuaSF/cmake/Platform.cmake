# Sets luasf_os, luasf_arch, luasf_compiler and luasf_compiler_version to what the toolchain produces, as archive names
# spell it. A build and the probe of `luasf doctor` share this file.

string(REPLACE Darwin macOS luasf_os "${CMAKE_SYSTEM_NAME}")
if(luasf_os STREQUAL "iOS" AND CMAKE_OSX_SYSROOT MATCHES "[Ss]imulator")
    set(luasf_os iOSSimulator)
endif()

string(REGEX REPLACE "^(Apple)?Clang$" clang luasf_compiler "${CMAKE_CXX_COMPILER_ID}")
string(REGEX REPLACE "^GNU$" gcc luasf_compiler "${luasf_compiler}")
set(luasf_compiler_version "${CMAKE_CXX_COMPILER_VERSION}")
if(LUASF_ZIG_VERSION)
    set(luasf_compiler zig)
    set(luasf_compiler_version "${LUASF_ZIG_VERSION}")
endif()

# Sets `result` to the name that archives give the processor `name`, or to nothing if they have none of their own.
function(luasf_known_arch result name)
    set(patterns "x86_64|amd64|x64" "x86|i[3-6]86" "aarch64|arm64" "arm|armv7.*")
    set(spellings x64 x86 ARM64 ARM)
    set(${result} "" PARENT_SCOPE)
    foreach(pattern spelling IN ZIP_LISTS patterns spellings)
        if(name MATCHES "^(${pattern})$")
            set(${result} ${spelling} PARENT_SCOPE)
        endif()
    endforeach()
endfunction()

# Sets the two results to the processor and the system that the compiler's macros name. Each is `other` if none does.
function(luasf_ask_compiler arch_result os_result)
    set(source "${CMAKE_BINARY_DIR}/CMakeFiles/CMakeTmp/Platform.cpp")
    file(WRITE "${source}" [[
        #if defined __x86_64__
        #define ARCH "x64"
        #elif defined __i386__
        #define ARCH "x86"
        #elif defined __aarch64__
        #define ARCH "ARM64"
        #elif defined __arm__
        #define ARCH "ARM"
        #else
        #define ARCH "other"
        #endif
        #if defined _WIN32
        #define OS "Windows"
        #elif defined __APPLE__
        #define OS "macOS"
        #elif defined __ANDROID__
        #define OS "Android"
        #elif defined __OHOS__
        #define OS "OHOS"
        #elif defined __linux__
        #define OS "Linux"
        #else
        #define OS "other"
        #endif
        static_assert(false, "platform=" ARCH "," OS);
    ]])
    # The answer is in the error message, so nothing has to be linked or run.
    set(CMAKE_CXX_STANDARD 11)
    try_compile(LUASF_PLATFORM_COMPILES "${CMAKE_BINARY_DIR}" "${source}" OUTPUT_VARIABLE output)
    if(NOT output MATCHES "platform=([A-Za-z0-9]+),([A-Za-z]+)")
        message(FATAL_ERROR "The compiler does not say which platform it compiles for:\n${output}")
    endif()
    set(${arch_result} ${CMAKE_MATCH_1} PARENT_SCOPE)
    set(${os_result} ${CMAKE_MATCH_2} PARENT_SCOPE)
endfunction()

if(APPLE AND CMAKE_OSX_ARCHITECTURES)
    list(JOIN CMAKE_OSX_ARCHITECTURES "+" luasf_arch)
elseif(MSVC)
    set(luasf_arch "${CMAKE_CXX_COMPILER_ARCHITECTURE_ID}")
else()
    # CMAKE_SYSTEM_PROCESSOR and CMAKE_SYSTEM_NAME only repeat what a toolchain file claims, or describe this machine.
    luasf_ask_compiler(compiled_arch compiled_os)
    string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" luasf_arch)
    luasf_known_arch(claimed_arch "${luasf_arch}")
    if(claimed_arch OR NOT compiled_arch STREQUAL "other")
        set(luasf_arch ${compiled_arch})
    endif()
    # The macros of Apple and Linux are also those of the systems that derive from them.
    if(NOT compiled_os STREQUAL "other" AND NOT (compiled_os STREQUAL "macOS" AND APPLE)
            AND NOT (compiled_os STREQUAL "Linux" AND NOT APPLE AND NOT WIN32))
        set(luasf_os ${compiled_os})
    endif()
endif()
string(TOLOWER "${luasf_arch}" luasf_arch)
luasf_known_arch(known_arch "${luasf_arch}")
if(known_arch)
    set(luasf_arch ${known_arch})
endif()
