description: macOS 13 or later on x64, from any system with zig and Apple's SDK
extends: common/macos-zig
arch: x64
zig_target: x86_64-macos.13.0
