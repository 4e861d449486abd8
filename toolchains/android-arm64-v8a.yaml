description: Android 7 or later on arm64-v8a
extends: common/android
arch: ARM64
cmake:
  ANDROID_ABI: arm64-v8a
