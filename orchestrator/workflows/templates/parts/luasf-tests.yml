linux:
  runs-on: ubuntu-24.04
  timeout-minutes: 180
  steps:
    @CHECK_OUT@
    # The tests fill small file systems, which they mount in user namespaces. Ubuntu restricts those.
    - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - run: ci/lint.sh
    - run: ci/test.sh --lint --full

others:
  name: ${{ matrix.runner }}
  runs-on: ${{ matrix.runner }}
  timeout-minutes: 60
  strategy:
    fail-fast: false
    matrix:
      include:
        - runner: windows-2022
        - runner: macos-15
  steps:
    @CHECK_OUT@
    - run: cargo test --locked
