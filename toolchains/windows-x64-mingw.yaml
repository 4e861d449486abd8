description: Windows on x64, with MinGW-w64
os: Windows
arch: x64
compiler: gcc
programs:
  CMAKE_C_COMPILER: { names: [gcc], fix: "install MSYS2's mingw-w64-ucrt-x86_64-gcc, and put it on PATH" }
  CMAKE_CXX_COMPILER: { names: [g++], fix: "install MSYS2's mingw-w64-ucrt-x86_64-gcc, and put it on PATH" }
cross:
  # Debian's win32 thread model has no std::thread, so the posix one comes first.
  programs:
    CMAKE_C_COMPILER:
      names: [x86_64-w64-mingw32-gcc-posix, x86_64-w64-mingw32-gcc]
      fix: { Linux: apt install g++-mingw-w64-x86-64-posix, macOS: brew install mingw-w64 }
    CMAKE_CXX_COMPILER:
      names: [x86_64-w64-mingw32-g++-posix, x86_64-w64-mingw32-g++]
      fix: { Linux: apt install g++-mingw-w64-x86-64-posix, macOS: brew install mingw-w64 }
    CMAKE_RC_COMPILER:
      names: [x86_64-w64-mingw32-windres]
      fix: { Linux: apt install binutils-mingw-w64-x86-64, macOS: brew install mingw-w64 }
  cmake:
    CMAKE_SYSTEM_NAME: Windows
    CMAKE_SYSTEM_PROCESSOR: x86_64
    CMAKE_CROSSCOMPILING_EMULATOR: wine
