@CHECK_OUT@
- uses: ./.github/actions/luasf
  @ORIGIN@
