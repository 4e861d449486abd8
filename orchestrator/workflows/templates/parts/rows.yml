@JOB@:
  name: ${{ matrix.row }}
  needs: pins
  strategy:
    fail-fast: false
    matrix:
      include:
        @ROWS@
  uses: ./.github/workflows/build-row.yml
  with:
    row: ${{ matrix.row }}
    runner: ${{ matrix.runner }}
    os: ${{ matrix.os }}
    arch: ${{ matrix.arch }}
    packages: ${{ matrix.packages }}
    ccache: ${{ matrix.ccache }}
    artifact: ${{ matrix.artifact }}

