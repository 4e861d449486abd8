os: macOS
compiler: clang
hosts: [macOS]
cmake:
  CMAKE_OSX_DEPLOYMENT_TARGET: "13.0"
