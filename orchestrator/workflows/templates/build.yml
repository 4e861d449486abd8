name: Build packages

on:
  workflow_dispatch:
  workflow_call:

permissions:
  contents: read

jobs:
  pins:
    uses: ./.github/workflows/fetch-sources.yml

  @ALL_ROWS@
