# Builds and checks the packages, and for a tag attaches them to a draft release.
name: Release
on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        system: [linux, windows]
    container:
      image: debian:12
      # Linux's check mounts folders in a Debian 11 root.
      options: --privileged
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git zstd
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$PWD" && scripts/package ${{ matrix.system }}
      - run: scripts/check-package ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.system }}
          path: dist/
      - if: matrix.system == 'windows'
        run: tests/packages/make_clips.sh clips
      - if: matrix.system == 'windows'
        uses: actions/upload-artifact@v4
        with:
          name: clips
          path: clips/

  real-windows:
    needs: package
    runs-on: windows-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.x"
      - uses: actions/download-artifact@v4
      - run: |
          unzip -q dist-windows/*.zip -d unpacked
          pip install --target site dist-windows/*-abi3-*.whl
          PYTHONPATH=site python tests/packages/package_test.py unpacked/* clips
          cd unpacked/*/bin && ./vmaf.exe parity --backend cpu

  publish:
    if: github.ref_type == 'tag'
    needs: [package, real-windows]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: dist-*
      # Windows' archive of sources has all the libraries that Linux's has, and one more.
      - run: |
          rm dist-linux/*-sources.tar.xz
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes dist-*/*
        env:
          GH_TOKEN: ${{ github.token }}
