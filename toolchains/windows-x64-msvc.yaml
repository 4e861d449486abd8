description: Windows on x64, with Visual Studio 2022
os: Windows
arch: x64
compiler: MSVC
hosts: [Windows]
generator: Visual Studio 17 2022
cmake:
  CMAKE_GENERATOR_PLATFORM: x64
