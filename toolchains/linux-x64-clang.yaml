description: Linux on x64, with Clang
extends: common/linux-clang
arch: x64
cross:
  # Clang links with GCC's cross linker and libraries.
  programs:
    CMAKE_LINKER: { names: [x86_64-linux-gnu-ld], fix: "apt install g++-x86-64-linux-gnu" }
  cmake:
    CMAKE_SYSTEM_NAME: Linux
    CMAKE_SYSTEM_PROCESSOR: x86_64
    CMAKE_C_COMPILER_TARGET: x86_64-linux-gnu
    CMAKE_CXX_COMPILER_TARGET: x86_64-linux-gnu
    CMAKE_CROSSCOMPILING_EMULATOR: qemu-x86_64;-L;/usr/x86_64-linux-gnu
