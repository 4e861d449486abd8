env:
  LUASF_GIT: ${{ vars.LUASF_GIT }}
  LUASF_REV: ${{ vars.LUASF_REV }}
