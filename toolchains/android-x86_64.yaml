description: Android 7 or later on x86_64
extends: common/android
arch: x64
cmake:
  ANDROID_ABI: x86_64
