description: Linux on ARM64 with glibc 2.28 or later, from any system with zig
extends: common/linux-zig
arch: ARM64
zig_target: aarch64-linux-gnu
cross:
  cmake:
    CMAKE_CROSSCOMPILING_EMULATOR: qemu-aarch64;-L;/usr/aarch64-linux-gnu
