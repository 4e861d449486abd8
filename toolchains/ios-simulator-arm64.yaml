description: iOS 15 or later, in the simulator on Apple silicon
extends: common/ios
os: iOSSimulator
cmake:
  CMAKE_OSX_SYSROOT: iphonesimulator
