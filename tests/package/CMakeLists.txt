# Runs the Lua tests of tests/runtime on an embedded package, as far as this machine can:
#   luasf check --tests tests/package
# With LUASF_TEST_FULL_MACHINE=1, a machine that lacks something for a test is an error.
cmake_minimum_required(VERSION 3.21...3.31)
project(PackageTests LANGUAGES CXX)

cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../..")
add_subdirectory("${PACKAGE}" LuaSF)

# The runner is linked anew, which also tests the package's host library as a game with C++ uses it.
add_executable(runner "${root}/runtime/runner/main.cpp")
target_link_libraries(runner PRIVATE LuaSF::Host)
luaglue_tune_target(runner)
luasf_use_utf8(runner)
luasf_copy_runtime_files(runner)

# DejaVu Sans where it is installed, or else the font that Windows and macOS have.
find_file(font NAMES DejaVuSans.ttf arial.ttf Arial.ttf NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    PATHS /usr/share/fonts /System/Library/Fonts /Library/Fonts "$ENV{HOME}/Library/Fonts" "$ENV{WINDIR}/Fonts"
    PATH_SUFFIXES truetype/dejavu dejavu TTF Supplemental)

file(READ "${PACKAGE}/build-info.json" package_info)
string(JSON variant GET "${package_info}" origin variant)
set(run ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:runner>)

# Only the built runner can ask what the machine has, so the tests are chosen when CTest starts.
file(GENERATE OUTPUT "start-$<CONFIG>.cmake" CONTENT "
set(root [[${root}]])
set(run [[${run}]])
set(stub [[${LUASF_STUB_FILE}]])
set(font [[${font}]])
set(variant [[${variant}]])
set(system [[${CMAKE_SYSTEM_NAME}]])
include([[${PROJECT_SOURCE_DIR}/Choose.cmake]])
")
file(CONFIGURE OUTPUT start.cmake @ONLY CONTENT [[include("${CMAKE_CURRENT_LIST_DIR}/start-${CTEST_CONFIGURATION_TYPE}.cmake")]])
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${PROJECT_BINARY_DIR}/start.cmake")
enable_testing()
