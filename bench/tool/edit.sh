#!/bin/bash
# What an edit costs in a module of 100 classes, each in a header of its own, beside compiling the whole module.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

cd "$work"
class_set 100 15 >engine.txt
printf '#pragma once\n#include <string>\n#include <vector>\n%s }\n' "$(head -n 1 engine.txt)" >Point.hpp
awk '/^class/ { file = $2 ".hpp"; printf "#pragma once\n#include \"Point.hpp\"\nnamespace engine {\n// Draft\n" >file }
  file { print >file } /^private/ { print "}" >file; close(file); file = "" }' engine.txt
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(Engine LANGUAGES CXX)
add_subdirectory("$package" LuaSF)
file(GLOB headers *.hpp)
add_library(engine MODULE)
target_include_directories(engine PRIVATE .)
luasf_add_bindings(engine MODULE engine NAMESPACES engine HEADERS \${headers})
END
CCACHE_DISABLE=1 cmake -B build -G Ninja --no-warn-unused-cli "${compiler[@]}" -DCMAKE_BUILD_TYPE=Release \
  -DLUASF_EXECUTABLE="$luasf" >/dev/null

for class in 7 42 93; do
  measure whole cmake --build build --clean-first
  sed -i 's|// Draft|// Reviewed|' "Class$class.hpp"
  measure comment cmake --build build
  sed -i 's|^private:|int added() const { return steps_; }\n&|' "Class$class.hpp"
  measure method cmake --build build
done
echo "| Whole module, CPU s | A comment | A new method |"
echo "|--:|--:|--:|"
echo "| $(figure %.1f "$(cpu whole)") | $(figure %.1f "$(cpu comment)") | $(figure %.1f "$(cpu method)") |"
echo
judge "A comment, against the whole" "$(cpu comment) / $(cpu whole)" x most 0.25
judge "A new method, against the whole" "$(cpu method) / $(cpu whole)" x most 0.25
