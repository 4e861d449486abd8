#!/bin/bash
# `luasf all` from clean with no compiler cache, beside plain CMake on the same SFML. Each runs once, after the fetch.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

if [[ ! -f $workspace/third_party/SFML/CMakeLists.txt ]]; then
  echo "Not measured: the workspace does not have SFML's source."
  exit
fi
fresh=$work/workspace
mkdir "$fresh"
for input in versions.conf runtime variants; do
  [[ ! -e $workspace/$input ]] || cp -r "$workspace/$input" "$fresh"
done
[[ ${LUASF_MIRRORS:-} || ! -f $workspace/mirrors.conf ]] || export LUASF_MIRRORS=$workspace/mirrors.conf
export CMAKE_GENERATOR=Ninja CMAKE_C_COMPILER_LAUNCHER='' CMAKE_CXX_COMPILER_LAUNCHER='' CCACHE_DISABLE=1

measure fetch "$luasf" -C "$fresh" init --offline
measure again "$luasf" -C "$fresh" init --offline
measure all "$luasf" -C "$fresh" all --offline
# The provider only unpacks the dependencies that CMake would otherwise download.
measure configure cmake -S "$fresh/third_party/SFML" -B "$work/plain" -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON \
  -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES="$fresh/.luasf/dependencies/upstream.cmake" -DFETCHCONTENT_FULLY_DISCONNECTED=ON
measure compile cmake --build "$work/plain"
plain="$(cpu configure) + $(cpu compile)"

echo "| Work | CPU seconds | Peak MB |"
echo "|---|--:|--:|"
echo "| \`luasf init\`, from the cache | $(figure %.1f "$(cpu fetch)") | $(figure %.0f "$(memory fetch)") |"
echo "| \`luasf init\` again | $(figure %.2f "$(cpu again)") | $(figure %.0f "$(memory again)") |"
echo "| \`luasf all\` | $(figure %.0f "$(cpu all)") | $(figure %.0f "$(memory all)") |"
echo "| SFML alone, with plain CMake | $(figure %.0f "$plain") | $(figure %.0f "$(memory compile)") |"
echo
judge "The cold build against SFML's own" "$(cpu all) / ($plain)" x most 0.75
