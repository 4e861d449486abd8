name: Set up luasf
description: Installs luasf from the git repository LUASF_GIT, at the commit LUASF_REV if that is set.

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        : "${LUASF_GIT:?set this repository variable to the git URL of LuaSF}"
        cargo install --locked --git "$LUASF_GIT" ${LUASF_REV:+--rev "$LUASF_REV"} luasf
