os: iOS
arch: ARM64
compiler: clang
hosts: [macOS]
# SFML turns on Objective-C reference counting through an Xcode attribute.
generator: Xcode
cmake:
  CMAKE_SYSTEM_NAME: iOS
  CMAKE_OSX_ARCHITECTURES: arm64
  CMAKE_OSX_DEPLOYMENT_TARGET: "15.0"
  CMAKE_XCODE_ATTRIBUTE_CODE_SIGNING_ALLOWED: "NO"
  SFML_IOS_DEPLOYMENT_TARGET: "15.0"
