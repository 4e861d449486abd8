# Binds the system's Box2D as the Lua module `physics`. Put the contents of an embedded archive in LuaSF/ beside this
# file, build, and then: luasf run crates.lua
cmake_minimum_required(VERSION 3.21)
project(Physics LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(LuaSF)
    # Beside the script, in every configuration.
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_SOURCE_DIR}>")
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(BOX2D REQUIRED IMPORTED_TARGET box2d)

add_library(physics MODULE)
target_link_libraries(physics PRIVATE PkgConfig::BOX2D)
luasf_add_bindings(physics MODULE physics RULES box2d.yaml)
