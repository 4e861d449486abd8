name: Build packages

on:
  workflow_dispatch:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  LUASF_CACHE_DIR: ${{ github.workspace }}/.cache/sources
  CCACHE_DIR: ${{ github.workspace }}/.cache/ccache
  CCACHE_COMPILERCHECK: content

jobs:
  # A tag can move while jobs start, so empty pins are filled once, here.
  pins:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/luasf
      - uses: actions/cache@v5
        with:
          path: .cache/sources
          key: sources-${{ hashFiles('versions.conf') }}
      - name: Fetch and verify every variant
        run: |
          @INIT@
      - uses: actions/upload-artifact@v7
        with:
          name: pins
          path: versions.conf
          if-no-files-found: error
          overwrite: true

  package:
    name: ${{ matrix.row }}
    needs: pins
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          @ROWS@
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/luasf
      - uses: actions/download-artifact@v8
        with:
          name: pins
      - name: Install tools
        env:
          PACKAGES: ${{ join(matrix.packages, ' ') }}
        run: |
          read -ra packages <<<"ccache $PACKAGES"
          case $RUNNER_OS in
            Linux) sudo apt-get update && sudo apt-get install -y libclang-dev "${packages[@]}" ;;
            macOS) brew install "${packages[@]}" ;;
            Windows) choco install -y "${packages[@]}" ;;
          esac
      - uses: actions/cache@v5
        with:
          path: .cache/sources
          key: sources-${{ runner.os }}-${{ matrix.variant }}-${{ hashFiles('versions.conf') }}
      - uses: actions/cache@v5
        with:
          path: .cache/ccache
          key: ccache/${{ matrix.row }}/${{ github.sha }}
          restore-keys: ccache/${{ matrix.row }}/
      - name: Build, pack and check
        env:
          ROW: ${{ matrix.row }}
        run: |
          SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) luasf all --locked --matrix --row "$ROW"
      # Only finished archives: an uploaded folder would lose its links and execute bits.
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.release && 'asset' || 'extra' }}-${{ matrix.row }}
          path: |
            output/packages/*.tar.gz
            output/packages/*.zip
          if-no-files-found: error
          compression-level: 0
          overwrite: true
