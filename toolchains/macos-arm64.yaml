description: macOS 13 or later on ARM64
extends: common/macos
arch: ARM64
cmake:
  CMAKE_OSX_ARCHITECTURES: arm64
