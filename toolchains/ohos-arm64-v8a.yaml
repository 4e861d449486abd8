description: OpenHarmony on arm64-v8a
extends: common/ohos
arch: ARM64
cmake:
  OHOS_ARCH: arm64-v8a
