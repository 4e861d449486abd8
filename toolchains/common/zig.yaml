compiler: zig
zig_versions: ["0.17"]
cmake:
  # zig puts a C++ runtime into each shared library, and one copy cannot catch what another throws.
  LUASF_BUILD_STATIC: "ON"
  SFML_USE_SYSTEM_DEPS: "OFF"
