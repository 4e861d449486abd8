#!/bin/bash
# Whether `luasf ship` grows faster than the game. An asset is 100 KB that cannot be compressed, like a PNG or an Ogg file.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

echo "| Scripts, and as many assets | Archive MB | CPU seconds | Peak MB |"
echo "|--:|--:|--:|--:|"
for count in 200 2000; do
  game=$work/game$count
  mkdir -p "$game"/{assets,scripts}
  cp "$root/examples/game/rules.lua" "$game/main.lua"
  for ((script = 1; script < count; script++)); do cp "$game/main.lua" "$game/scripts/$script.lua"; done
  head -c "${count}00K" /dev/urandom | split -b 100K -a 4 --additional-suffix .png - "$game/assets/"
  for _ in 1 2 3; do
    rm -rf "$game/dist"
    measure "$count" "$luasf" -C "$workspace" ship "$game" --package "$package"
  done
  echo "| $count | $(du -sm "$game/dist" | cut -f1) | $(figure %.2f "$(cpu "$count")") | $(figure %.0f "$(memory "$count")") |"
done
