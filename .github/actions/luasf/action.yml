# Written by `luasf ci` from matrix.yaml. Edit that file, and run the command again.
name: Set up luasf
description: Builds luasf from the checkout and puts it on PATH.

runs:
  using: composite
  steps:
    - uses: actions/cache@v5
      with:
        path: |
          ~/.cargo/registry
          target
        key: cargo-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('Cargo.lock') }}
    - shell: bash
      run: |
        cargo build --release --locked
        echo "$GITHUB_WORKSPACE/target/release" >>"$GITHUB_PATH"
