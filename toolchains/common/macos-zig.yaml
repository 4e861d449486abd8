extends: common/zig
os: macOS
sdk:
  name: the macOS SDK
  folders: [$SDKROOT]
  holds: System/Library/Frameworks/AppKit.framework
  variable: CMAKE_OSX_SYSROOT
  fix: set SDKROOT to your own MacOSX.sdk folder; on a Mac, `xcrun --show-sdk-path` prints it
