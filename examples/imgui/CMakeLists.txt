# Binds the system's Dear ImGui as the Lua module `imgui`, with no rules, and builds a stock interpreter to load it:
#   cmake -S . -B build -DLUAGLUE_ROOT=output/LuaGlue -DLUA_ROOT=third_party/Lua && cmake --build build
#   cd build && ./lua ../frame.lua
cmake_minimum_required(VERSION 3.21)
project(Imgui LANGUAGES C CXX)

include(../StockLua.cmake)
find_package(PkgConfig REQUIRED)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)

add_library(imgui MODULE)
target_link_libraries(imgui PRIVATE PkgConfig::IMGUI)
luasf_add_bindings(imgui MODULE imgui HEADERS imgui.h NAMESPACES ::)
