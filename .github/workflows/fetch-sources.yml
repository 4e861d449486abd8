# Written by `luasf ci` from matrix.yaml. Edit that file, and run the command again.
name: Fetch the sources

on:
  workflow_call:

permissions:
  contents: read

env:
  LUASF_CACHE_DIR: ${{ github.workspace }}/.cache/sources
  LUASF_TIMEOUT: "60"
  LUASF_ATTEMPTS: "10"

jobs:
  # The only job that fetches sources. It also fills the empty pins, as a tag could move while other jobs start.
  pins:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/luasf
      - uses: actions/cache@v5
        with:
          path: .cache/sources
          key: sources-${{ hashFiles('versions.conf') }}
      - name: Fetch and verify every variant
        run: |
          luasf init --complete
          luasf init ME --complete
          luasf init ME-OH --complete
      # An artifact loses hidden files and empty folders, and git needs those.
      - name: Pack the sources
        run: |
          mkdir -p "$LUASF_CACHE_DIR"
          tar -cf sources.tar .cache/sources
      - uses: actions/upload-artifact@v7
        with:
          name: sources
          path: |
            sources.tar
            versions.conf
          if-no-files-found: error
          compression-level: 0
          retention-days: 30
          overwrite: true
