description: Linux on ARM64, with GCC
extends: common/linux
arch: ARM64
compiler: gcc
programs:
  CMAKE_C_COMPILER: { names: [gcc], fix: "install GCC (apt install g++)" }
  CMAKE_CXX_COMPILER: { names: [g++], fix: "install GCC (apt install g++)" }
cross:
  programs:
    CMAKE_C_COMPILER: { names: [aarch64-linux-gnu-gcc], fix: "apt install g++-aarch64-linux-gnu" }
    CMAKE_CXX_COMPILER: { names: [aarch64-linux-gnu-g++], fix: "apt install g++-aarch64-linux-gnu" }
  cmake:
    CMAKE_SYSTEM_NAME: Linux
    CMAKE_SYSTEM_PROCESSOR: aarch64
    CMAKE_CROSSCOMPILING_EMULATOR: qemu-aarch64;-L;/usr/aarch64-linux-gnu
