description: OpenHarmony on x86_64
extends: common/ohos
arch: x64
cmake:
  OHOS_ARCH: x86_64
