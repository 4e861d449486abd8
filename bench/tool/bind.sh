#!/bin/bash
# Whether `luasf bind` grows faster than its input.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

echo "| Classes of 15 methods | CPU seconds | Peak MB |"
echo "|--:|--:|--:|"
for classes in 10 100 1000; do
  class_set "$classes" 15 >"$work/engine.hpp"
  for _ in 1 2 3; do
    rm -rf "$work/out"
    measure "$classes" "$luasf" -C "$work" bind "$work/engine.hpp" --namespace engine --module engine --out "$work/out"
  done
  echo "| $classes | $(figure %.2f "$(cpu "$classes")") | $(figure %.0f "$(memory "$classes")") |"
done
