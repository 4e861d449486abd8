description: macOS 13 or later on ARM64, from any system with zig and Apple's SDK
extends: common/macos-zig
arch: ARM64
zig_target: aarch64-macos.13.0
