description: Linux on x64 with glibc 2.28 or later, from any system with zig
extends: common/linux-zig
arch: x64
zig_target: x86_64-linux-gnu
cross:
  cmake:
    CMAKE_CROSSCOMPILING_EMULATOR: qemu-x86_64;-L;/usr/x86_64-linux-gnu
