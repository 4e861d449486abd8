- uses: actions/checkout@v6
  with:
    persist-credentials: false
