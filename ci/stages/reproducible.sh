# shellcheck shell=bash
# The real Release package, compiled twice with no cache, from another folder, umask and time zone: the same bytes.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

export CCACHE_DISABLE=1
first=$work/reproducible/first second="$work/reproducible/the second é"
empty "$work/reproducible"
debian_flags "$sysroot"
"$LUASF" -C "$first" all "${debian[@]}"
(umask 077 && TZ=Asia/Tokyo "$LUASF" -C "$second" all "${debian[@]}")

diff "$first/output/result/embedded/manifest.txt" "$second/output/result/embedded/manifest.txt"
diff -r "$first/output/packages" "$second/output/packages"
