# shellcheck shell=bash
# The whole job for Linux on ARM64, and the C++ and Lua tests, under qemu.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

apt_install qemu-user
install_sysroot arm64
workspace=$work/arm64
mkdir -p "$workspace"
debian_flags "$tools/sysroot-arm64"
"$LUASF" -C "$workspace" all --target linux-arm64-clang "${debian[@]}"
expect Saved "$LUASF" -C "$workspace" run "$root/examples/picture.lua" "$workspace/picture.png"
expect "Lua 5.5" "$workspace/output/result/embedded/tools/luac" -v

configure_tests "$work/arm64-tests" "$tools/sysroot-arm64"
run_tests "$work/arm64-tests"
