# shellcheck shell=bash
# What the scripts in this folder share: where tools go, and how each is installed. Every step is quick when done.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=${LUASF_TOOLS:-$root/target/tools}
host_arch=$(dpkg --print-architecture)
# shellcheck disable=SC2034 # read by the scripts that source this one
sysroot=$tools/sysroot-$host_arch
export LLVM_VERSION=${LLVM_VERSION:-19}
export PATH=$PATH:$HOME/.cargo/bin

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

apt_install() {
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  say "Installing ${missing[*]}"
  [[ ${LUASF_APT_IS_UPDATED:-} ]] || "${sudo[@]}" apt-get -qq update
  export LUASF_APT_IS_UPDATED=1
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# pip_install NAME VERSION [PLATFORM] unpacks a wheel into $tools/NAME-VERSION[-PLATFORM].
pip_install() {
  local dir=$tools/$1-$2${3:+-$3}
  [[ ! -d $dir ]] || return 0
  say "Installing $1 $2"
  python3 -m pip --version >/dev/null 2>&1 || apt_install python3-pip
  rm -rf "$dir.partial"
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install -q --disable-pip-version-check --no-deps --no-compile \
    ${3:+--platform "$3"} --only-binary :all: --target "$dir.partial" "$1==$2"
  mv "$dir.partial" "$dir"
}

# crate_install NAME VERSION unpacks a crate into $tools/NAME-VERSION.
crate_install() {
  local dir=$tools/$1-$2
  [[ ! -d $dir ]] || return 0
  say "Installing $1 $2"
  mkdir -p "$dir.partial/src"
  touch "$dir.partial/src/lib.rs"
  printf '[workspace]\n[package]\nname = "fetch"\nedition = "2021"\n[dependencies]\n%s = "=%s"\n' "$1" "$2" \
    >"$dir.partial/Cargo.toml"
  (cd "$dir.partial" && cargo vendor --quiet --respect-source-config >/dev/null)
  mv "$dir.partial/vendor/$1" "$dir"
  rm -rf "$dir.partial"
}

# conda_install NAME PACKAGE... installs packages of conda-forge into $tools/NAME.
conda_install() {
  local dir=$tools/$1 packages=${*:2}
  [[ ! -f $dir/.packages || $(<"$dir/.packages") != "$packages" ]] || return 0
  command -v micromamba >/dev/null || die "put micromamba on PATH, to fetch $packages from conda-forge"
  say "Installing $packages"
  rm -rf "$dir"
  micromamba create -qy -p "$dir" -c conda-forge "${@:2}" >&2
  echo "$packages" >"$dir/.packages"
}

# cmake_bin VERSION prints the folder of that CMake's programs.
cmake_bin() {
  pip_install cmake "$1" >&2
  echo "$tools/cmake-$1/cmake/data/bin"
}

install_rust() {
  local need have
  need=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
  have=$(rustc --version 2>/dev/null | cut -d' ' -f2) || have=0
  dpkg --compare-versions "$have" lt "$need" || return 0
  say "Installing Rust, because $need or later is needed"
  command -v rustup >/dev/null ||
    curl --proto =https -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain none
  rustup toolchain install stable --profile minimal --component clippy,rustfmt
  export RUSTUP_TOOLCHAIN=stable PATH=$HOME/.cargo/bin:$PATH
}

# What building luasf and running it needs. SFML's source needs CMake 3.28, which is newer than Debian 12's.
install_build_tools() {
  apt_install build-essential ca-certificates ccache curl git libssl-dev ninja-build pkg-config xauth xvfb \
    "clang-$LLVM_VERSION" "libclang1-$LLVM_VERSION" "libclang-common-$LLVM_VERSION-dev"
  install_rust
  cmake_dir=$(cmake_bin 3.31.10)
  export PATH=$cmake_dir:$PATH
}

# The libraries that a build of SFML's source takes from the system.
install_sfml_dependencies() {
  apt_install libflac-dev libfreetype-dev libgl1-mesa-dev libgl1-mesa-dri libharfbuzz-dev libmbedtls-dev libogg-dev \
    libssh2-1-dev libudev-dev libvorbis-dev libx11-dev libxcursor-dev libxi-dev libxrandr-dev
}

# Debian has neither of these two. Without micromamba, they must be on PATH already.
install_linters() {
  export PATH=$PATH:$tools/linters/bin
  if ! command -v actionlint >/dev/null || ! command -v lua-language-server >/dev/null; then
    conda_install linters actionlint=1.7.12 lua-language-server=3.17.1
  fi
}

# install_sysroot ARCH unpacks Debian's SFML 3.1.0 and Lua 5.5 into $tools/sysroot-ARCH.
install_sysroot() {
  local arch=$1
  apt_install debian-archive-keyring "lld-$LLVM_VERSION" "llvm-$LLVM_VERSION"
  grep -q '^ID=debian' /etc/os-release || apt_install debootstrap
  if [[ ! -d $tools/sysroot-$arch ]]; then
    say "Unpacking Debian's SFML and Lua for $arch"
    # shellcheck disable=SC2016 # $(REPO_URI) is for apt to expand
    [[ $(apt-get indextargets --format '$(REPO_URI)') ]] || ((EUID)) || apt-get -qq update
  fi
  "$root/ci/sysroot.sh" "$tools/sysroot-$arch" "$arch"
}

# Puts ohos-clang and ndk-clang on PATH, with their ++ forms. The vendors' SDKs are in no registry, so these are zig's
# Clang and libc++ of the same versions: 15 for OpenHarmony, and 18 for NDK r27. They link musl statically.
install_mobile_compilers() {
  local bin=$tools/mobile/bin sdk name version driver
  apt_install qemu-user "llvm-$LLVM_VERSION"
  mkdir -p "$bin"
  for sdk in ohos=0.10.1.post1 ndk=0.13.0; do
    version=${sdk#*=}
    pip_install ziglang "$version"
    for driver in clang=cc clang++=c++; do
      name=$bin/${sdk%=*}-${driver%=*}
      [[ -x $name ]] || printf '#!/bin/bash\nZIG_GLOBAL_CACHE_DIR=%q ZIG_LOCAL_CACHE_DIR=%q exec %q %s "$@"\n' \
        "$tools/mobile/cache"{,} "$tools/ziglang-$version/ziglang/zig" "${driver#*=}" >"$name"
      chmod +x "$name"
    done
  done
  ln -sf "$(command -v "llvm-ar-$LLVM_VERSION")" "$bin/llvm-ar"
  ln -sf "$(command -v "llvm-ranlib-$LLVM_VERSION")" "$bin/llvm-ranlib"
  export PATH=$PATH:$bin
}

# Makes zig the Python package that the zig targets find. The runtimes that zig compiles stay among the tools.
install_zig() {
  pip_install ziglang 0.17.1
  export PYTHONPATH=$tools/ziglang-0.17.1 ZIG_GLOBAL_CACHE_DIR=$tools/zig-cache ZIG_LOCAL_CACHE_DIR=$tools/zig-cache
}

# debian_flags SYSROOT sets $debian to the flags that make luasf use that sysroot's SFML and Lua.
debian_flags() {
  # shellcheck disable=SC2034 # read by the scripts that source this one
  debian=(--sfml-prefix "$1/usr" --lua-root "$1/usr/src/lua" --toolchain-file "$1/toolchain.cmake")
}

with_display() {
  if [[ ${DISPLAY:-} ]]; then "$@"; else xvfb-run -a -s '-screen 0 1280x1024x24 -noreset' "$@"; fi
}
