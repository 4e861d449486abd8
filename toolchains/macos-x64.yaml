description: macOS 13 or later on x64
extends: common/macos
arch: x64
cmake:
  CMAKE_OSX_ARCHITECTURES: x86_64
