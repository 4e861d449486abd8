name: Build one row

on:
  workflow_call:
    inputs:
      row: { type: string, required: true }
      runner: { type: string, required: true }
      os: { type: string, description: The system that the package is for }
      arch: { type: string, description: The processor that the package is for }
      packages: { type: string, description: What to install on the runner }
      ccache: { type: boolean, description: Whether the row's generator uses ccache }
      artifact: { type: string, required: true }

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  LUASF_OFFLINE: "1"
  LUASF_CACHE_DIR: ${{ github.workspace }}/.cache/sources
  CCACHE_DIR: ${{ github.workspace }}/.cache/ccache
  CCACHE_COMPILERCHECK: content

jobs:
  package:
    runs-on: ${{ inputs.runner }}
    timeout-minutes: 120
    steps:
      - run: git config --global core.autocrlf false
      @SET_UP@
      - uses: actions/download-artifact@v8
        with:
          name: sources
      - run: tar -xf sources.tar
      - name: Install tools
        env:
          PACKAGES: ${{ inputs.packages }} ${{ inputs.ccache && 'ccache' || '' }}
        run: |
          read -ra packages <<<"$PACKAGES"
          case $RUNNER_OS in
            Linux)
              sudo apt-get update
              sudo apt-get install -y libclang1-19 libclang-common-19-dev "${packages[@]}"
              ;;
            macOS) ((${#packages[@]} == 0)) || brew install "${packages[@]}" ;;
            Windows) ((${#packages[@]} == 0)) || choco install -y "${packages[@]}" ;;
          esac
      - uses: actions/cache@v5
        if: inputs.ccache
        with:
          path: .cache/ccache
          key: ccache/${{ inputs.row }}/${{ github.sha }}
          restore-keys: ccache/${{ inputs.row }}/
      - name: Build, pack and check
        env:
          ROW: ${{ inputs.row }}
        run: |
          SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) luasf all --locked --matrix --row "$ROW"
      @PACKAGE_TESTS@
      # Only finished archives: an uploaded folder would lose its links and execute bits.
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ inputs.artifact }}
          path: |
            output/packages/*.tar.gz
            output/packages/*.zip
          if-no-files-found: error
          compression-level: 0
          overwrite: true
