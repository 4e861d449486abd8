# Debian's builds of seven libraries, and the idioms that they use, each bound with no rules. ci/stages/libraries.sh runs it.
cmake_minimum_required(VERSION 3.21)
project(Libraries LANGUAGES C CXX)

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")
include(../../examples/StockLua.cmake)
add_subdirectory(../../examples/box2d physics)
add_subdirectory(../../examples/imgui imgui)
find_package(PkgConfig REQUIRED)

# bind_package(MODULE PACKAGE NAMESPACE HEADER...)
function(bind_package module package namespace)
    pkg_check_modules(${module} REQUIRED IMPORTED_TARGET ${package})
    add_library(${module} MODULE)
    target_link_libraries(${module} PRIVATE PkgConfig::${module})
    luasf_add_bindings(${module} MODULE ${module} HEADERS ${ARGN} NAMESPACES ${namespace})
endfunction()

bind_package(box2d box2d :: box2d/box2d.h)
bind_package(pugi pugixml pugi pugixml.hpp)
bind_package(json jsoncpp Json json/json.h)
bind_package(yaml yaml-cpp YAML yaml-cpp/yaml.h)
bind_package(bullet bullet :: LinearMath/btAabbUtil2.h LinearMath/btConvexHullComputer.h LinearMath/btDefaultMotionState.h
    LinearMath/btGeometryUtil.h LinearMath/btIDebugDraw.h LinearMath/btQuickprof.h LinearMath/btTransformUtil.h)
# glm.hpp names hundreds of instances, which take minutes to compile. These headers bring every vector and one matrix.
bind_package(glm glm glm glm/ext/vector_float2.hpp glm/ext/vector_float3.hpp glm/ext/vector_float4.hpp
    glm/ext/matrix_float4x4.hpp)

add_library(idioms MODULE)
luasf_add_bindings(idioms MODULE idioms RULES idioms.yaml STRICT)
target_include_directories(idioms PRIVATE .)
