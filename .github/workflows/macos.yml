# Builds the Metal back end and runs the parity gate. GitHub's own Macs have a virtual GPU without Metal 3, so there
# Metal is compiled and its parity is skipped. Set the variable METAL_RUNNER to the label of a real Mac to run it.
name: macOS
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read

jobs:
  metal:
    # Other people's code stays off a Mac of one's own.
    runs-on: ${{ github.event_name != 'pull_request' && vars.METAL_RUNNER || 'macos-26' }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4

      # Homebrew has no stb, which is only a header.
      - uses: actions/checkout@v4
        with:
          repository: nothings/stb
          ref: 31c1ad37456438565541f4919958214b6e762fb4
          path: build-stb

      - name: Install the tools
        run: |
          brew install cmake fast_float ffmpeg fmt highway molten-vk ninja nlohmann-json pcre2 pkgconf pugixml \
            shaderc vulkan-headers xxhash zimg
          xcrun -sdk macosx metal --version || xcodebuild -downloadComponent MetalToolchain
          cd "$RUNNER_TEMP"
          curl --fail --location --output metal-cpp.zip \
            https://developer.apple.com/metal/cpp/files/metal-cpp_macOS14.2_iOS17.2.zip
          unzip -q metal-cpp.zip

      - name: Build
        run: |
          cmake -B build -GNinja -DLOCKSTEP_TESTS=OFF -DLOCKSTEP_METAL_CPP="$RUNNER_TEMP/metal-cpp" \
            -DLOCKSTEP_STB_FOLDER="$PWD/build-stb" -DCMAKE_OSX_DEPLOYMENT_TARGET=13.3
          cmake --build build --target lockstep_metal
          cmake --build build

      - name: Look for a GPU
        id: gpu
        run: |
          build/bin/vmaf --list-devices | tee devices.txt
          if grep -q '^metal 0:' devices.txt; then
            echo found=true >>"$GITHUB_OUTPUT"
          else
            echo "::warning::Parity on Metal is skipped. $(grep '^metal' devices.txt)"
          fi

      - name: Parity on the CPU
        run: build/bin/vmaf parity --backend cpu

      - name: Parity on Metal
        if: steps.gpu.outputs.found || runner.environment == 'self-hosted'
        run: build/bin/vmaf parity --backend metal

  from-linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git zstd
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: .ci/run macos
