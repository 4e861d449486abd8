# shellcheck shell=bash
# shellcheck disable=SC2317 # the README's commands call the functions
# luasf installed from its crate and from a git URL, each doing the whole job in an empty folder with its source gone.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

trial=$work/install name=luasf-install-trial
checkout=$trial/$name workspace=$trial/workspace
empty "$trial"
mkdir "$checkout" "$trial/unpacked"
(cd "$root" && git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$checkout")
commit_folder "$checkout"

# The checkout's compiled dependencies are shared. A profile of its own keeps Cargo from sharing the compiled luasf too.
quickly=(--quiet --debug --target-dir "$root/target" --config profile.dev.package.luasf.codegen-units=16)
say "Installing from the crate"
cargo package --quiet --locked --no-verify --manifest-path "$checkout/Cargo.toml" --target-dir "$trial"
crate=$(echo "$trial"/package/luasf-*.crate)
(($(wc -c <"$crate") < 1000000)) || die "the crate has grown to $(wc -c <"$crate") bytes"
# With the crate's own fixed dates, Cargo would take an earlier run's build as up to date.
tar --touch -xzf "$crate" -C "$trial/unpacked" --strip-components=1
(
  cd "$trial/unpacked"
  cargo() { command cargo "$@" "${quickly[@]}" --root "$trial/crate"; }
  run_sample README.md 'cargo install'
)
say "Installing from git"
cargo install --locked --git "file://$checkout" "${quickly[@]}" --root "$trial/git" luasf
# Installing moves the program out of the target folder, and later stages need it there.
cargo build --quiet --locked --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
rm -rf "$checkout" "$trial/unpacked" "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/"$name"-*

debian_flags "$sysroot"
for origin in crate git; do
  say "The luasf from the $origin"
  empty "$workspace"
  (
    cd "$workspace"
    PATH=$trial/$origin/bin:$PATH
    unset LUASF
    luasf() { command luasf --offline "$@" "${debian[@]}"; }
    run_sample docs/building.md 'luasf doctor'
    unset -f luasf
    luasf new game
    cmake -S game -B game/build >/dev/null
    cmake --build game/build
    FRAMES=3 expect "Drew 3 frames" game/build/game
  )
  mv "$workspace/output/packages" "$trial/$origin"
done
diff -r "$trial"/{crate,git}/packages || die "the two installations make different archives"
