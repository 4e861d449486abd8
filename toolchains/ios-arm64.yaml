description: iOS 15 or later, on a device
extends: common/ios
cmake:
  CMAKE_OSX_SYSROOT: iphoneos
