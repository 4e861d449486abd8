os: Android
compiler: clang
sdk:
  name: the Android NDK
  folders:
    - $ANDROID_NDK_HOME
    - $ANDROID_NDK_ROOT
    - $ANDROID_NDK
    - $ANDROID_HOME/ndk/*
    - $ANDROID_SDK_ROOT/ndk/*
    - $HOME/Android/Sdk/ndk/*
    - $HOME/Library/Android/sdk/ndk/*
    - $LOCALAPPDATA/Android/Sdk/ndk/*
  toolchain_file: build/cmake/android.toolchain.cmake
  fix: install NDK r27 or later, and set ANDROID_NDK_HOME to its folder
cmake:
  ANDROID_PLATFORM: android-24
  ANDROID_STL: c++_static
  # 16 KB pages, which are the default from r28 on.
  ANDROID_SUPPORT_FLEXIBLE_PAGE_SIZES: "ON"
