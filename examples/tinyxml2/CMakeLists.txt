# Binds the system's tinyxml2 as the Lua module `xml`, with LuaGlue alone, and builds a stock interpreter to load it:
#   cmake -S . -B build -DLUAGLUE_ROOT=output/LuaGlue -DLUA_ROOT=third_party/Lua && cmake --build build
#   cd build && ./lua ../catalog.lua
cmake_minimum_required(VERSION 3.21)
project(Xml LANGUAGES C CXX)

include(../StockLua.cmake)

add_library(xml MODULE)
target_link_libraries(xml PRIVATE tinyxml2)
luasf_add_bindings(xml MODULE xml RULES tinyxml2.yaml STRICT)
