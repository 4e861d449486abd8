description: Android 7 or later on armeabi-v7a
extends: common/android
arch: ARM
cmake:
  ANDROID_ABI: armeabi-v7a
