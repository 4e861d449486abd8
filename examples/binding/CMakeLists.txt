# A module that `require` loads. Put the contents of an embedded archive in LuaSF/ beside this file.
cmake_minimum_required(VERSION 3.21)
project(Arena LANGUAGES C CXX)

add_subdirectory(LuaSF)

add_library(arena MODULE)
target_link_libraries(arena PRIVATE LuaSF::LuaSF SFML::Graphics)
luasf_add_bindings(arena MODULE arena HEADERS Arena.hpp STUB_DIR stubs STRICT)
# Beside the script, in every configuration.
set_target_properties(arena PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_SOURCE_DIR}>")
