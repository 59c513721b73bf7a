# shellcheck shell=bash disable=SC2034 # the scripts use these variables
# What the scripts share. LOCKSTEP_BUILD_DIR names another build folder than build/.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${LOCKSTEP_BUILD_DIR:-$root/build}
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
highway_source=/usr/local/src/highway
toolchains=/opt/lockstep # clang-tidy, and where CMake looks for those of the optional back ends
python_tools=$root/build-tools
# A wheel for the stable ABI serves 3.12 and all later Pythons. nanobind cannot reach 3.11 that way, so it gets its own.
wheel_pythons=(3.11 3.12)
with_tests=(-DLOCKSTEP_TESTS=ON -DLOCKSTEP_THIS_MACHINE=OFF) # The demo may have used the folder before.
with_python=(-DLOCKSTEP_PYTHON=ON "-DPython_EXECUTABLE=$python_tools/bin/python")

# The vmaf command sets these for SYCL's CPU device itself, but the tests and FFmpeg need them too.
export SYCL_CACHE_PERSISTENT=${SYCL_CACHE_PERSISTENT:-1} CL_CONFIG_CPU_VECTORIZER_MODE=${CL_CONFIG_CPU_VECTORIZER_MODE:-1}

# Without this, ccache keeps nothing that is compiled with a precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros

say() { printf '==> %s\n' "$*" >&2; }
die() {
  say "error: $*"
  exit 1
}
have() { command -v "$1" >/dev/null; }

# Sorts a script's arguments into CMake's -D settings and the other words.
split_arguments() {
  cmake_arguments=()
  words=()
  local argument
  for argument; do
    if [[ $argument == -D* ]]; then cmake_arguments+=("$argument"); else words+=("$argument"); fi
  done
}

# configure SOURCE FOLDER [CMAKE ARGUMENT]...
configure() {
  local source=$1 folder=$2 helpers=()
  shift 2
  if [[ ! -f $folder/CMakeCache.txt ]] && have ninja; then helpers+=(-GNinja); fi
  if have ccache; then helpers+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  cmake -S "$source" -B "$folder" "${helpers[@]}" "$@"
}

# compile FOLDER [TARGET]...
compile() { cmake --build "$1" --parallel "$cores" ${2:+--target "${@:2}"}; }

# run_tests FOLDER [CTEST ARGUMENT]...
run_tests() { ctest --test-dir "$1" --parallel "$cores" --output-on-failure --no-tests=error --timeout 1200 "${@:2}"; }

# Builds and runs the tests whose CTest names match, and no others: test_only FOLDER PATTERN [CTEST ARGUMENT]...
test_only() {
  local folder=$1 pattern=$2 targets
  mapfile -t targets < <(ctest --test-dir "$folder" -N -R "$pattern" 2>/dev/null | sed -n 's/^ *Test *#[0-9]*: \(.*\)/\1_test/p')
  ((${#targets[@]} > 0)) || die "no test in $folder matches $pattern"
  compile "$folder" "${targets[@]}"
  run_tests "$folder" -R "$pattern" "${@:3}"
}

# build_highway FOLDER [CMAKE ARGUMENT]...
build_highway() {
  configure "$highway_source" "$@" --log-level=ERROR -DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
    -DBUILD_TESTING=OFF -DHWY_ENABLE_TESTS=OFF -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF
  compile "$1"
}

# shellcheck disable=SC2016 # apt expands it
debian_mirror() { apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p; }

# Lists the sources of newer Debian suites for private_apt, and leaves the system's apt configuration as it is:
# private_apt_init FOLDER SUITE...
# With private_apt_type=deb it lists their binary packages instead.
private_apt_init() {
  local mirror suite
  private_apt_folder=$1
  mirror=$(debian_mirror)
  [[ $mirror ]] || { say "apt knows no Debian mirror" && return 1; }
  mkdir -p "$1/lists/partial" "$1/cache"
  for suite in "${@:2}"; do
    echo "${private_apt_type:-deb-src} [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
  done >"$1/sources.list"
  private_apt apt-get -qq update
}

# private_apt apt-get|apt-cache ARGUMENT...
private_apt() {
  local folder=$private_apt_folder
  "$1" -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$folder/lists" \
    -o "Dir::Cache=$folder/cache" -o "APT::Sandbox::User=$(id -un)" "${@:2}"
}

# Debian's driver makes an image for each plane, and conda-forge's one multi-planar image. `scripts/setup vulkan`
# installs both, and the validation layer.
software_vulkan_drivers=({/usr,"$toolchains/lavapipe"}/share/vulkan/icd.d/lvp_icd."$(uname -m)".json)

use_validation_layer() {
  export LD_LIBRARY_PATH=$toolchains/validation/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} # also for its C++ library
  export VK_LAYER_PATH=$toolchains/validation/share/vulkan/explicit_layer.d
  export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true
}
