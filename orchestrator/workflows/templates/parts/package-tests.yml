- name: Run the tests on the package
  if: inputs.os == runner.os && inputs.arch == runner.arch
  run: |
    if [[ $RUNNER_OS == Linux ]]; then
      sudo apt-get install -y fonts-dejavu-core libgl1-mesa-dri xauth xvfb
      LUASF_TEST_FULL_MACHINE=1 xvfb-run -a -s '-screen 0 1280x1024x24 -noreset' luasf check --tests tests/package
    else
      luasf check --tests tests/package
    fi
