description: This machine, with the compiler that CMake picks
