cmake_minimum_required(VERSION 3.21...3.31)
project(LuaSF LANGUAGES CXX)

include(cmake/LuaSFTargets.cmake)
