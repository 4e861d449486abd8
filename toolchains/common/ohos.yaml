os: OHOS
compiler: clang
variants: [ME-OH]
# The first CMake that knows the platform.
cmake_version: "3.30"
sdk:
  name: the OpenHarmony native SDK
  folders:
    - $OHOS_SDK_NATIVE
    - $OHOS_NDK_HOME
    - $OHOS_NDK_HOME/native
    - $OHOS_SDK/native
    - $DEVECO_SDK_HOME/default/openharmony/native
    - /Applications/DevEco-Studio.app/Contents/sdk/default/openharmony/native
    - $ProgramFiles/Huawei/DevEco Studio/sdk/default/openharmony/native
  toolchain_file: build/cmake/ohos.toolchain.cmake
  fix: install DevEco Studio or the OpenHarmony SDK, and set OHOS_SDK_NATIVE to its `native` folder
cmake:
  OHOS_STL: c++_shared
  OHOS_COMPATIBLE_SDK_VERSION: "22"
  SFML_HARMONY_DEVICE_FORM: MOBILE
  SFML_OPENGL_ES: "ON"
  SFML_USE_SYSTEM_DEPS: "OFF"
