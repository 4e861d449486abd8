# What LuaSF ships. `luasf matrix` prints the plan; after an edit, `luasf ci` updates the workflows.
#
#   target     a name from toolchains/, or `source` for the generated projects
#   variants   any of upstream, ME and ME-OH
#   formats    any of tar.gz and zip
#   runner     the GitHub runner; a row without one is built only by hand
#   packages   what to install on the runner first, with apt, Homebrew or Chocolatey
#   release    whether the archives are release assets
rows:
  - target: source
    variants: [upstream, ME]
    formats: [tar.gz, zip]
    runner: ubuntu-24.04
    release: true

  - target: windows-x64-msvc
    variants: [upstream, ME, ME-OH]
    formats: [zip]
    runner: windows-2022
    release: true

  - target: macos-arm64
    variants: [upstream, ME, ME-OH]
    formats: [tar.gz]
    runner: macos-15
    release: true

  - target: linux-x64-gcc
    variants: [upstream]
    formats: [tar.gz]
    runner: ubuntu-24.04
    packages: &sfml-on-ubuntu
      [libflac-dev, libfreetype-dev, libgl1-mesa-dev, libharfbuzz-dev, libmbedtls-dev, libogg-dev, libssh2-1-dev,
       libudev-dev, libvorbis-dev, libx11-dev, libxcursor-dev, libxi-dev, libxrandr-dev]

  - target: linux-arm64-gcc
    variants: [upstream]
    formats: [tar.gz]
    runner: ubuntu-24.04-arm
    packages: *sfml-on-ubuntu

  - target: ios-arm64
    variants: [ME]
    formats: [tar.gz]
    runner: macos-15

  - target: android-arm64-v8a
    variants: [ME]
    formats: [tar.gz]
    runner: ubuntu-24.04

  # No hosted runner has the OpenHarmony SDK.
  - target: ohos-arm64-v8a
    variants: [ME-OH]
    formats: [tar.gz]
