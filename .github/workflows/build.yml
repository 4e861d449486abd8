# Written by `luasf ci` from matrix.yaml. Edit that file, and run the command again.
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
          luasf init
          luasf init ME
          luasf init ME-OH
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
          - row: "source"
            variant: "upstream"
            runner: "ubuntu-24.04"
            packages: []
            release: true
          - row: "source-ME"
            variant: "ME"
            runner: "ubuntu-24.04"
            packages: []
            release: true
          - row: "windows-x64-msvc"
            variant: "upstream"
            runner: "windows-2022"
            packages: []
            release: true
          - row: "windows-x64-msvc-ME"
            variant: "ME"
            runner: "windows-2022"
            packages: []
            release: true
          - row: "windows-x64-msvc-ME-OH"
            variant: "ME-OH"
            runner: "windows-2022"
            packages: []
            release: true
          - row: "macos-arm64"
            variant: "upstream"
            runner: "macos-15"
            packages: []
            release: true
          - row: "macos-arm64-ME"
            variant: "ME"
            runner: "macos-15"
            packages: []
            release: true
          - row: "macos-arm64-ME-OH"
            variant: "ME-OH"
            runner: "macos-15"
            packages: []
            release: true
          - row: "linux-x64-gcc"
            variant: "upstream"
            runner: "ubuntu-24.04"
            packages: ["libflac-dev","libfreetype-dev","libgl1-mesa-dev","libharfbuzz-dev","libmbedtls-dev","libogg-dev","libssh2-1-dev","libudev-dev","libvorbis-dev","libx11-dev","libxcursor-dev","libxi-dev","libxrandr-dev"]
            release: false
          - row: "linux-arm64-gcc"
            variant: "upstream"
            runner: "ubuntu-24.04-arm"
            packages: ["libflac-dev","libfreetype-dev","libgl1-mesa-dev","libharfbuzz-dev","libmbedtls-dev","libogg-dev","libssh2-1-dev","libudev-dev","libvorbis-dev","libx11-dev","libxcursor-dev","libxi-dev","libxrandr-dev"]
            release: false
          - row: "ios-arm64-ME"
            variant: "ME"
            runner: "macos-15"
            packages: []
            release: false
          - row: "android-arm64-v8a-ME"
            variant: "ME"
            runner: "ubuntu-24.04"
            packages: []
            release: false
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
