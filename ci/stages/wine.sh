# shellcheck shell=bash
# luasf.exe and its tests, cross-built and run under Wine. Arguments go to the test programs.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"
# shellcheck source=ci/cross.sh
source "$root/ci/cross.sh"
cd "$root"

# These parse headers. None of the registries that the tests use has a libclang for Windows.
needs_libclang=(
  games::a_game_runs
  binding:: callbacks:: faults::bind pipeline:: running:: spec::a_real_archive spec::a_windows_style_checkout
  targets::a_toolchain_file
)

on_z() { echo "Z:${1//\//\\}"; }

apt_install gcc-mingw-w64-x86-64-posix wine wine64
cmake_version=3.31.10 ninja_version=1.13.2
pip_install cmake "$cmake_version" win_amd64
pip_install ninja "$ninja_version" win_amd64

bin=$work/wine-host/bin scratch=$work/wine-host/tmp
empty "$bin"
empty "$scratch"
x86_64-w64-mingw32-gcc-posix -Wall -Werror -shared ci/wine/bcryptprimitives.c -o "$bin/bcryptprimitives.dll"
x86_64-w64-mingw32-gcc-posix -Wall -Werror -municode ci/wine/bridge.c -o "$bin/git.exe"
# The tests make their inputs with these. luasf itself starts only the real CMake and Ninja.
for program in bash clang cp llvm-ar tar; do cp "$bin/git.exe" "$bin/$program.exe"; done

export WINEPREFIX=$work/wine-host/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe=d' LC_ALL=C.UTF-8
export WINE_BRIDGE_SCRIPT=$root/ci/wine/bridge.sh WINE_BRIDGE_PATH=$PATH
WINEPATH="$(on_z "$bin");$(on_z "$tools/cmake-$cmake_version-win_amd64/cmake/data/bin")"
WINEPATH+=";$(on_z "$tools/ninja-$ninja_version-win_amd64/bin")"
export WINEPATH
LUASF_TEST_SYSROOT=$(on_z "$sysroot")
unset CMAKE_GENERATOR LUASF_CACHE_DIR

trap 'wineserver -k || true' EXIT
{
  winecfg -v win10
  for variable in TMP TEMP; do wine reg add 'HKCU\Environment' /v "$variable" /d "$(on_z "$scratch")" /f; done
  cp "$bin/bcryptprimitives.dll" "$WINEPREFIX/drive_c/windows/system32"
  # Wine's services would otherwise start again for each test program, and keep its output open.
  wineserver -w && wineserver -p && wineboot
} >"$work/wine-host/setup.log" 2>&1

# With randomized addresses, Wine 8 now and then fails to start a process, with error 1359.
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER='setarch -R wine'
mingw_cargo test --no-fail-fast --bin luasf --test cli -- "${needs_libclang[@]/#/--skip=}" "$@"
