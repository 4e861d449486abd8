# The C++ and Lua tests, one subfolder a topic. They use a generated LuaSF as any host would:
#   cmake -S tests/runtime -B DIR -DLUASF_SOURCE_DIR=output/LuaSF -DLUASF_SFML_ROOT=... -DLUASF_LUA_ROOT=...
cmake_minimum_required(VERSION 3.21...3.31)
project(LuaSFTests LANGUAGES C CXX)
enable_testing()

set(LUASF_SOURCE_DIR "${PROJECT_SOURCE_DIR}/../../output/LuaSF" CACHE PATH "The generated LuaSF project")
set(LUASF_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined or thread")
set(LUASF_TEST_TOPICS "" CACHE STRING "The subfolders to build and test; all if empty")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wall;-Wextra;-Werror>")
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/utf-8>")
if(LUASF_SANITIZE)
    add_compile_options(-fsanitize=${LUASF_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    # The engine has no RTTI, and this check takes the lack of it for a corrupt object.
    add_compile_options(-fno-sanitize=vptr)
    add_link_options(-fsanitize=${LUASF_SANITIZE})
endif()

set(LUASF_BUILD_RUNNER ON)
set(LUASF_REBUILD_WHEN_REPLACED OFF)
add_subdirectory("${LUASF_SOURCE_DIR}" LuaSF)

find_file(LUASF_TEST_FONT DejaVuSans.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH
    PATHS "${LUASF_SFML_ROOT}/share/fonts" /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu TTF)

# luasf_test(NAME COMMAND...) adds a test that is named and labelled after the calling subfolder.
function(luasf_test name)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME topic)
    add_test(NAME ${topic}/${name} COMMAND ${ARGN})
    # SFML and Mesa are not instrumented, so ThreadSanitizer cannot see their locks.
    set_tests_properties(${topic}/${name} PROPERTIES
        LABELS ${topic}
        TIMEOUT 900
        ENVIRONMENT "TSAN_OPTIONS=ignore_noninstrumented_modules=1;UBSAN_OPTIONS=print_stacktrace=1")
endfunction()

# luasf_test_program(NAME SOURCES file... LIBRARIES target... [ARGS arg...]) builds a program and tests that it exits 0.
function(luasf_test_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;ARGS")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
    luasf_use_utf8(${name})
    luasf_test(${name} ${name} ${arg_ARGS})
endfunction()

# luasf_lua_test(SCRIPT [ARG...]) tests that the runner finishes a script of the calling subfolder without an error.
function(luasf_lua_test script)
    cmake_path(GET script STEM name)
    cmake_path(ABSOLUTE_PATH script)
    luasf_test(${name} LuaSF_runner "${script}" ${ARGN})
endfunction()

file(GLOB topics CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM topics REPLACE "/CMakeLists.txt$" "")
if(LUASF_TEST_TOPICS)
    set(topics ${LUASF_TEST_TOPICS})
endif()
foreach(topic IN LISTS topics)
    add_subdirectory(${topic})
endforeach()
