#!/usr/bin/env bash
# Runs the build's search for models in a toy project, whose one pinned model is a line of text: find_models.sh CMAKE
set -euo pipefail
cmake=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{project,good/family,bad/family,windows,empty}
cp "$(dirname "$0")/../../models/Models.cmake" "$scratch/project"
cd "$scratch"
echo model >good/family/toy.json
echo other >bad/family/toy.json
printf 'model\r\n' >windows/toy.json
(cd good && sha256sum family/toy.json) >project/netflix.sha256
cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(toy NONE)
include(Models.cmake)
lockstep_find_models(paths files)
END

# expect STATUS TEXT VMAF_MODELS DOWNLOAD-FOLDER
expect() {
  local status=0 output
  rm -rf build
  output=$(VMAF_MODELS=$3 "$cmake" -S project -B build "-DLOCKSTEP_MODELS_URL=file://$PWD/$4" 2>&1 | tr -s ' \n' ' ') ||
    status=$?
  [[ $status == "$1" && $output == *"$2"* ]] || { echo "expected $1 and \"$2\", but got $status: $output" && exit 1; }
}

expect 0 "built in, from $PWD/build/models" '' good
expect 0 'Could not download' '' empty
expect 0 'The build goes on' '' empty
expect 0 'its SHA-256 is not the pinned one' '' bad
expect 0 '0 of 1 were found' '' bad
mkdir shared
cp -r good shared/models
expect 0 'shared/models' '' empty
expect 0 "built in, from $PWD/good" "$PWD/good" empty
expect 0 "built in, from $PWD/windows" "$PWD/windows" empty
expect 0 '0 of 1 were found' "$PWD/empty" good
expect 1 "is not Netflix's file" "$PWD/bad" good
