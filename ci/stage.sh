# shellcheck shell=bash
# What the stages of test.sh share. They never use the network, the user's cache or the checkout's own output/.
# shellcheck source=ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

work=$root/target/ci
filter=${LUASF_TEST_FILTER:-}
export LUASF=$root/target/debug/luasf LUASF_CACHE_DIR=$work/cache LUASF_TEST_SYSROOT=$sysroot
export CCACHE_DIR=$work/ccache CMAKE_GENERATOR=Ninja XDG_DATA_HOME=$work/saves

# empty DIR makes DIR an empty folder.
empty() {
  rm -rf "$1"
  mkdir -p "$1"
}

# expect TEXT COMMAND... passes if the command succeeds and prints TEXT.
expect() {
  local output
  output=$("${@:2}")
  [[ $output == *"$1"* ]] || die "expected '$1' from ${*:2}, got '$output'"
}

# run_sample PAGE 'PHRASE' runs the page's one shell block that has the phrase. tests/cli/manual.rs looks for these calls.
run_sample() (
  set -e
  sample=$(awk -v phrase="$2" '
    /^```/ { if (index(block, phrase)) { printf "%s", block; found++ } block = ""; inside = $0 == "```sh"; next }
    inside { block = block $0 "\n" }
    END { exit found != 1 }' "$root/$1") || die "$1 does not have exactly one shell block with '$2'"
  eval "$sample"
)

# enter_clone DIR goes to a folder that is like a clone in which luasf has been built, as the manual's commands expect.
enter_clone() {
  empty "$1"
  (cd "$root" && cp -r --parents Cargo.toml bench ci examples tests/runtime/fuzz "$1")
  mkdir -p "$1/target/release"
  ln -s "$LUASF" "$1/target/release/luasf"
  cd "$1"
  export LUASF_TOOLS=$tools LUASF_OFFLINE=1 LUASF_CACHE_DIR=$1/cache PATH=$1/target/release:$PATH
}

# commit_folder DIR [TAG] commits all of DIR, which becomes a repository if it is none. The tag is 3.1.0 by default.
commit_folder() {
  local git=(env GIT_CONFIG_GLOBAL=/dev/null git -C "$1" -c user.name=Test -c user.email=test@example.invalid)
  [[ -d $1/.git ]] || "${git[@]}" init -q -b main
  "${git[@]}" add --all
  "${git[@]}" commit -qm Release
  "${git[@]}" tag "${2:-3.1.0}"
}

# pin_folder DIR WORKSPACE does the same, and pins it and Debian's Lua in WORKSPACE.
pin_folder() {
  commit_folder "$1"
  cat >"$2/versions.conf" <<END
SFML_VERSION=3.1.0
SFML_REPOSITORY=$1
SFML_TAG=3.1.0
SFML_COMMIT=$(git -C "$1" rev-parse HEAD)
LUA_VERSION=5.5.$(sed -n 's/^#define LUA_VERSION_RELEASE_N\s\+//p' "$sysroot/usr/src/lua/src/lua.h")
LUA_URL=file://$sysroot/lua.tar.gz
LUA_SHA256=$(sha256sum <"$sysroot/lua.tar.gz" | cut -d' ' -f1)
END
}

# tiny_workspace DIR makes a workspace that pins the tiny library, whose repository is `sfml` beside DIR.
tiny_workspace() {
  local repository=${1%/*}/sfml
  mkdir -p "$1/runtime/consumer" "$1/variants"
  cp -r "$root/tests/fixtures/tiny-sfml" "$repository"
  pin_folder "$repository" "$1"

  # The hand-written conversions are for the real SFML, so empty files take their place. The runner needs the effect
  # codec and the timer, which use nothing of SFML's.
  (cd "$root" && find runtime/LuaSF/src -type f ! -path '*/effect/*' ! -name PeriodicTask.cpp \
    -exec cp --parents --attributes-only -t "$1" {} +)
  cp "$root/tests/fixtures/tiny-rules.yaml" "$1/variants/SFML.yaml"
  cp "$root/tests/fixtures/tiny.lua" "$1/runtime/consumer/check.lua"
}

# Generates the real bindings into $generated. Debian's headers are the pinned ones, so a warning is a fault.
generated=$work/generated/output
generate_bindings() {
  local workspace=${generated%/*} log=$work/generate.log
  mkdir -p "$workspace"
  # The checkout's runtime/ takes the place of the one in luasf, which a filtered run does not rebuild.
  ln -sfn "$root/runtime" "$workspace/runtime"
  debian_flags "$sysroot"
  "$LUASF" -C "$workspace" generate "${debian[@]}" 2>&1 >/dev/null | tee "$log"
  if grep -q '^warning:' "$log"; then
    rm -rf "$workspace"
    die "the generator warned about SFML 3.1.0"
  fi
}

# configure_tests DIR SYSROOT [CMAKE_ARG...] configures tests/runtime on the real bindings. The runtime compiles
# fastest as one unit, but a filtered run compiles each source apart, so that an edit compiles only the edited file.
configure_tests() {
  generate_bindings
  cmake -S "$root/tests/runtime" -B "$1" --toolchain "$2/toolchain.cmake" --log-level=WARNING --no-warn-unused-cli \
    -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache -DLUASF_SOURCE_DIR="$generated/LuaSF" -DLUASF_EXECUTABLE="$LUASF" \
    -DLUASF_SFML_ROOT="$2/usr" -DLUASF_LUA_ROOT="$2/usr/src/lua" -DLUAGLUE_SEPARATE_SOURCES="${filter:+ON}" "${@:3}" >/dev/null
}

# run_tests DIR [CTEST_ARG...] builds the tests, and runs those whose names match the filter.
run_tests() {
  cmake --build "$1" -- --quiet
  ctest --test-dir "$1" --output-on-failure --no-tests=error -j "$(nproc)" ${filter:+-R "$filter"} "${@:2}"
}

# each COMMAND... runs the command on each line of its input, on all cores.
each() {
  xargs -d '\n' -n 1 -P "$(nproc)" "$@"
}
