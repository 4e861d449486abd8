name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency:
  group: release-${{ github.ref }}

jobs:
  test:
    uses: ./.github/workflows/test-luasf.yml

  pins:
    uses: ./.github/workflows/fetch-sources.yml

  @ASSET_ROWS@
  @EXTRA_ROWS@
  # It waits only for the rows that make assets. A failure of another row shows in the run, and stops nothing.
  release:
    needs: [@NEEDS@]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: write
    steps:
      @SET_UP@
      - uses: actions/download-artifact@v8
        with:
          name: sources
      - uses: actions/download-artifact@v8
        with:
          pattern: asset-*
          merge-multiple: true
          path: output/packages
      @CONSUMER_PACKAGES@
      - name: Draft the release
        env:
          GITHUB_TOKEN: ${{ github.token }}
          LUASF_ATTEMPTS: "10"
          TAG: ${{ github.ref_name }}
        run: luasf release -- "$TAG"
