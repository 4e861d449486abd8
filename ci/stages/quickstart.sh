# shellcheck shell=bash
# The README's commands without a network, the manual's on what they built, then packaged integration from its archive.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

workspace=$work/quickstart
enter_clone "$workspace"
# That command is what runs this stage, so it must not start again.
ci/test.sh() { [[ -x ci/test.sh && $# == 0 ]]; }
run_sample README.md 'ci/quickstart.sh'
expect PNG head -c 4 output/picture.png

say "The manual's commands"
apt_install fonts-dejavu-core
# With empty files in place of the sound libraries, SFML plays on its null device.
mkdir silence
touch silence/lib{asound.so{,.2},jack.so{,.0},pulse.so{,.0}}
export LD_LIBRARY_PATH=$PWD/silence
FRAMES=3 expect Score run_sample README.md 'examples/game'
[[ -f my-game/LuaSF/manifest.txt ]] || die "the README's commands made no game"
FRAMES=3 expect Score run_sample docs/games.md 'examples/game'
CMAKE_TOOLCHAIN_FILE=$sysroot/toolchain.cmake expect "the effect processed" run_sample docs/embedding.md 'threaded-host'

# The page's arguments are placeholders.
declare -A value=([STUB]=$PWD/output/LuaSF/LuaSF.d.lua [FONT]=/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
  [CALLS]=100 [SEED]=1 [RUNNER]=$PWD/output/build/upstream/host-Release/bin/Release/embedded/luasf-run)
tests/runtime/fuzz/run.sh() {
  local name words=()
  for name; do words+=("${value[$name]}"); done
  command tests/runtime/fuzz/run.sh "${words[@]}"
}
expect "functions succeeded" run_sample docs/testing.md 'fuzz/run.sh'

say "A new game, and the example in a player's hands"
XDG_DATA_HOME=$PWD/saves FRAMES=3 expect "Drew 3 frames" run_sample docs/games.md 'luasf new comet'
expect comet/dist/comet-0.1.0-Linux run_sample docs/games.md 'for this system'
player=$work/player games="$work/player/Mes jeux préférés 李"
empty "$player"
mkdir "$games"
cp -r silence "$player"
archive=$(luasf ship examples/game)
tar -xzf "$archive" -C "$games"
(
  # The workspace has the game's sources, the package and the cache.
  mv "$workspace" "$player/hidden"
  trap 'mv "$player/hidden" "$workspace"' EXIT
  cd /
  export XAUTHORITY=${XAUTHORITY:-$HOME/.Xauthority}
  export HOME=$player XDG_DATA_HOME='' LD_LIBRARY_PATH=$player/silence
  FRAMES=3 expect "Score 0" "$games/Bricks/Bricks" --screenshot picture.png
  echo 'sf.Texture.new("absent.png")' >>"$games/Bricks/game-data/main.lua"
  FRAMES=1 LUASF_NO_DIALOG=1 "$games/Bricks/Bricks" &>/dev/null && die "the game hid an error"
  expect absent.png cat "$player/.local/share/Bricks/error.log"
)
[[ $(<"$player/.local/share/Bricks/best.txt") == 0 ]] || die "the shipped game saved no score"
echo 'local c = sf.Image.new(...):getPixel({ 40, 95 }) print(("(%d %d %d)"):format(c.r, c.g, c.b))' >pixel.lua
expect "(240 90 110)" luasf run pixel.lua "$player/.local/share/Bricks/picture.png"
unset LD_LIBRARY_PATH

say "The Lua tests on the archive"
LUASF_TEST_FULL_MACHINE=1 luasf check --tests "$root/tests/package"

say "Packaged integration with CMake 3.21"
PATH=$(cmake_bin 3.21.4):$PATH
example=$work/packaged
empty "$example"
cp -r "$root/examples/embed/." "$example"
mkdir "$example/packaged/LuaSF"
tar -xzf "$workspace"/output/packages/LuaSF-embedded-Linux-*-clang.tar.gz -C "$example/packaged/LuaSF" --strip-components=1

# Nothing may lead back to where the package was built.
mv "$workspace/output" "$workspace/hidden"
trap 'mv "$workspace/hidden" "$workspace/output"' EXIT
cmake -S "$example/packaged" -B "$example/build" --toolchain "$sysroot/toolchain.cmake" >/dev/null
cmake --build "$example/build"
FRAMES=3 expect "Drew 3 frames" "$example/build/game" "$root/examples/window.lua"
