extends: common/linux
compiler: clang
programs:
  CMAKE_C_COMPILER:
    names: [clang, clang-21, clang-20, clang-19, clang-18]
    fix: install Clang (apt install clang)
  CMAKE_CXX_COMPILER:
    names: [clang++, clang++-21, clang++-20, clang++-19, clang++-18]
    fix: install Clang (apt install clang)
