# The program that `luasf check` builds against an extracted package.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES CXX)

add_subdirectory("${PACKAGE}" LuaSF)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE LuaSF::LuaSF)
luasf_copy_runtime_files(consumer)

configure_file(check.lua check.lua COPYONLY)
enable_testing()
add_test(NAME consumer COMMAND consumer check.lua)
set_tests_properties(consumer PROPERTIES TIMEOUT 120)

# X11, OpenGL and udev are seldom installed for an emulated processor. check.lua calls none, so link stubs stand in.
if(CMAKE_CROSSCOMPILING_EMULATOR AND EXISTS "${PACKAGE}/lib/stubs")
    luaglue_glob(stubs "${PACKAGE}/lib/stubs" "*.so")
    foreach(stub IN LISTS stubs)
        file(STRINGS "${stub}" soname REGEX "^lib[A-Za-z0-9]+[.]so[.][0-9]+$" LIMIT_COUNT 1)
        configure_file("${stub}" "stubs/${soname}" COPYONLY)
    endforeach()
    set_tests_properties(consumer PROPERTIES ENVIRONMENT "LD_LIBRARY_PATH=stubs")
endif()
