# Runs the stages of `.ci/run full` side by side on bare Debian 12, but for those of the other workflows. Stages that
# need the same build share a job.
name: CI
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read

jobs:
  checks:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: tests, stages: test python conformance_cpu}
          - {name: vulkan, stages: demo conformance_vulkan parity vulkan_import}
          - {name: shaders, stages: shaders}
          - {name: sycl, stages: test conformance_sycl parity_sycl}
          - {name: hip-metal-lint, stages: hip metal lint}
          - {name: ffmpeg, stages: ffmpeg}
          - {name: asan, stages: asan}
          - {name: tsan, stages: tsan}
          - {name: arm, stages: arm}
          - {name: quick-build, stages: quick_build}
    container:
      image: debian:12
      # The thread sanitizer turns address randomisation off, which the default profile forbids.
      options: --security-opt seccomp=unconfined
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git zstd
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Cache the toolchains
        uses: actions/cache@v4
        with:
          path: /opt/lockstep
          key: toolchains-${{ matrix.name }}-${{ hashFiles('scripts/setup*') }}
      # It holds the caches of ccache and of the drivers' compilers, and FFmpeg's build.
      - name: Cache what is compiled
        uses: actions/cache@v4
        with:
          path: ~/.cache
          key: compiled-${{ matrix.name }}-${{ github.sha }}
          restore-keys: compiled-${{ matrix.name }}-
      - run: git config --global --add safe.directory "$PWD" && .ci/run ${{ matrix.stages }}
        env:
          CCACHE_MAXSIZE: 500M
