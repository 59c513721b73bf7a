# Runs every check on a bare Debian 12. The recorded conformance cases are not in the repository, so those are skipped.
name: CI
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: debian:12
      # The thread sanitizer turns address randomisation off, which the default profile forbids.
      options: --security-opt seccomp=unconfined
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$PWD" && .ci/run
