description: Windows 10 or later on x64, from any system with zig
extends: common/zig
os: Windows
arch: x64
zig_target: x86_64-windows-gnu
cross:
  cmake:
    CMAKE_CROSSCOMPILING_EMULATOR: wine
