workflows:
  runs-on: ubuntu-24.04
  timeout-minutes: 30
  steps:
    @SET_UP@
    - run: luasf ci --check
