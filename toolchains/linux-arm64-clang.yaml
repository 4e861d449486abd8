description: Linux on ARM64, with Clang
extends: common/linux-clang
arch: ARM64
cross:
  # Clang links with GCC's cross linker and libraries.
  programs:
    CMAKE_LINKER: { names: [aarch64-linux-gnu-ld], fix: "apt install g++-aarch64-linux-gnu" }
  cmake:
    CMAKE_SYSTEM_NAME: Linux
    CMAKE_SYSTEM_PROCESSOR: aarch64
    CMAKE_C_COMPILER_TARGET: aarch64-linux-gnu
    CMAKE_CXX_COMPILER_TARGET: aarch64-linux-gnu
    CMAKE_CROSSCOMPILING_EMULATOR: qemu-aarch64;-L;/usr/aarch64-linux-gnu
