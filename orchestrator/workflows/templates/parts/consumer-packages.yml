- name: Install what the assets link to
  run: |
    sudo apt-get update
    sudo apt-get install -y @PACKAGES@
