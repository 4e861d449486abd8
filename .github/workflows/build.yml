# Written by `luasf ci` from matrix.yaml. Edit that file, and run the command again.
name: Build packages

on:
  workflow_dispatch:
  workflow_call:

permissions:
  contents: read

jobs:
  pins:
    uses: ./.github/workflows/fetch-sources.yml

  packages:
    name: ${{ matrix.row }}
    needs: pins
    strategy:
      fail-fast: false
      matrix:
        include:
          - row: "source"
            runner: "ubuntu-24.04"
            os: ""
            arch: ""
            packages: ""
            ccache: false
            artifact: "asset-source"
          - row: "source-ME"
            runner: "ubuntu-24.04"
            os: ""
            arch: ""
            packages: ""
            ccache: false
            artifact: "asset-source-ME"
          - row: "windows-x64-msvc"
            runner: "windows-2022"
            os: "Windows"
            arch: "x64"
            packages: ""
            ccache: false
            artifact: "asset-windows-x64-msvc"
          - row: "windows-x64-msvc-ME"
            runner: "windows-2022"
            os: "Windows"
            arch: "x64"
            packages: ""
            ccache: false
            artifact: "asset-windows-x64-msvc-ME"
          - row: "windows-x64-msvc-ME-OH"
            runner: "windows-2022"
            os: "Windows"
            arch: "x64"
            packages: ""
            ccache: false
            artifact: "asset-windows-x64-msvc-ME-OH"
          - row: "macos-arm64"
            runner: "macos-15"
            os: "macOS"
            arch: "ARM64"
            packages: ""
            ccache: true
            artifact: "asset-macos-arm64"
          - row: "macos-arm64-ME"
            runner: "macos-15"
            os: "macOS"
            arch: "ARM64"
            packages: ""
            ccache: true
            artifact: "asset-macos-arm64-ME"
          - row: "macos-arm64-ME-OH"
            runner: "macos-15"
            os: "macOS"
            arch: "ARM64"
            packages: ""
            ccache: true
            artifact: "asset-macos-arm64-ME-OH"
          - row: "linux-x64-gcc"
            runner: "ubuntu-24.04"
            os: "Linux"
            arch: "x64"
            packages: "libflac-dev libfreetype-dev libgl1-mesa-dev libharfbuzz-dev libmbedtls-dev libogg-dev libssh2-1-dev libudev-dev libvorbis-dev libx11-dev libxcursor-dev libxi-dev libxrandr-dev"
            ccache: true
            artifact: "extra-linux-x64-gcc"
          - row: "linux-arm64-gcc"
            runner: "ubuntu-24.04-arm"
            os: "Linux"
            arch: "ARM64"
            packages: "libflac-dev libfreetype-dev libgl1-mesa-dev libharfbuzz-dev libmbedtls-dev libogg-dev libssh2-1-dev libudev-dev libvorbis-dev libx11-dev libxcursor-dev libxi-dev libxrandr-dev"
            ccache: true
            artifact: "extra-linux-arm64-gcc"
          - row: "ios-arm64-ME"
            runner: "macos-15"
            os: "iOS"
            arch: "ARM64"
            packages: ""
            ccache: false
            artifact: "extra-ios-arm64-ME"
          - row: "android-arm64-v8a-ME"
            runner: "ubuntu-24.04"
            os: "Android"
            arch: "ARM64"
            packages: ""
            ccache: true
            artifact: "extra-android-arm64-v8a-ME"
    uses: ./.github/workflows/build-row.yml
    with:
      row: ${{ matrix.row }}
      runner: ${{ matrix.runner }}
      os: ${{ matrix.os }}
      arch: ${{ matrix.arch }}
      packages: ${{ matrix.packages }}
      ccache: ${{ matrix.ccache }}
      artifact: ${{ matrix.artifact }}
