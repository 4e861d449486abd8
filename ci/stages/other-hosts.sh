# shellcheck shell=bash
# Clippy on luasf and its tests as Windows and macOS compile them.
# shellcheck source=ci/cross.sh
source "$(dirname "$0")/../cross.sh"
cd "$root"

for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
  # Nothing is linked, so the build scripts that would compile C for the target are left out.
  without_c=()
  for library in git2 z openssl lua; do without_c+=(--config "target.$target.$library.rustc-link-lib=[]"); done
  without_c+=(--config "target.$target.openssl.rustc-cfg=['openssl','ossl110','ossl111','ossl300']")
  say "Clippy for $target"
  cross_cargo clippy --locked --quiet --all-targets --target "$target" "${without_c[@]}" -- -D warnings
done
