description: Linux on x64, with GCC
extends: common/linux
arch: x64
compiler: gcc
programs:
  CMAKE_C_COMPILER: { names: [gcc], fix: "install GCC (apt install g++)" }
  CMAKE_CXX_COMPILER: { names: [g++], fix: "install GCC (apt install g++)" }
cross:
  programs:
    CMAKE_C_COMPILER: { names: [x86_64-linux-gnu-gcc], fix: "apt install g++-x86-64-linux-gnu" }
    CMAKE_CXX_COMPILER: { names: [x86_64-linux-gnu-g++], fix: "apt install g++-x86-64-linux-gnu" }
  cmake:
    CMAKE_SYSTEM_NAME: Linux
    CMAKE_SYSTEM_PROCESSOR: x86_64
    CMAKE_CROSSCOMPILING_EMULATOR: qemu-x86_64;-L;/usr/x86_64-linux-gnu
