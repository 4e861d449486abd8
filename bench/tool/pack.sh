#!/bin/bash
# `luasf pack` beside `tar czf`, and `luasf check`, on what `luasf all` made and on ten times as much.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/../common.sh"

# multiply FOLDER COPIES PREFIX MANIFEST PART... adds copies of the parts under FOLDER/PREFIX, and lists them.
multiply() (
  cd "$1"
  for ((copy = 2; copy <= $2; copy++)); do
    mkdir -p "$work/copies/$copy"
    cp -a "${@:5}" "$work/copies/$copy"
  done
  [[ -d $work/copies ]] || return 0
  mv "$work/copies" "$3"
  find "$3" -type f -print0 | xargs -0 sha256sum >>"$4"
  find "$3" -type l -printf '#\t%p\t-> %l\n' >>"$4"
)

bytes() { cat "$@" | wc -c; }

echo "| Input | \`tar czf\` | \`luasf pack\` | Faster by | Size against tar's | Peak memory | \`luasf check\`, CPU | Peak memory |"
echo "|---|---|---|---|---|---|---|---|"
for copies in 1 10; do
  rm -rf "${work:?}"/*
  mkdir -p "$work/output/result" "$work/.luasf"
  # Records that name no input, since these files were not built here.
  echo '{}' | tee "$work"/.luasf/{published,collected}.json >/dev/null
  cp -a "$output/LuaSF" "$output/LuaGlue" "$work/output"
  cp -a "$output/result/embedded" "$work/output/result"
  multiply "$work/output" "$copies" LuaSF/copies LuaSF/manifest.txt LuaSF LuaGlue
  multiply "$work/output/result/embedded" "$copies" copies manifest.txt .
  input=$(du -sb "$work/output" | cut -f1)
  for ((run = 0; run < runs; run++)); do
    measure tar env -C "$work/output" sh -c 'tar czf ../source.tgz LuaSF LuaGlue && tar czf ../embedded.tgz -C result embedded'
    measure pack "$luasf" -C "$work" pack --format tar.gz
  done
  measure check "$luasf" -C "$workspace" check "$work"/output/packages/*
  echo "$input $(elapsed tar) $(elapsed pack) $(bytes "$work"/*.tgz) $(bytes "$work"/output/packages/*) $(memory pack)" |
    awk '{ printf "| %.0f MB | %.2f s | %.2f s | %.1fx | %+.1f%% | %.0f MB", $1/1e6, $2, $3, $2/$3, 100*($5/$4-1), $6 }'
  echo " | $(figure %.1f "$(cpu check)") s | $(figure %.0f "$(memory check)") MB |"
done
