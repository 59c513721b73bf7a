#!/usr/bin/env bash
# Makes the packages of a build, unpacks each elsewhere and uses it there: CPACK=cpack packages.sh BUILD-FOLDER
set -euo pipefail
build=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

for tool in dpkg-shlibdeps ffmpeg file help2man; do
  command -v "$tool" >/dev/null && continue
  echo "skipped: there is no $tool"
  if [[ ${LOCKSTEP_REQUIRE_TOOLS:-} ]]; then exit 1; else exit 77; fi
done

expect() { [[ $2 == "$3" ]] || { echo "$1 is \"$2\", not \"$3\"" && exit 1; }; }

score() { "$1" -r reference.mp4 -d encode.mp4 -m version=vmaf_estimate 2>&1; }

# What Tab offers at the end of a line: offers PREFIX LINE PREVIOUS-WORD WORD
# shellcheck disable=SC2034 # the completion reads them
offers() (
  # shellcheck disable=SC1091
  source "$1/share/bash-completion/completions/vmaf"
  read -ra COMP_WORDS <<<"$2"
  COMP_LINE=$2 COMP_POINT=${#2} COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  _vmaf "$1/bin/vmaf" "$4" "$3"
  echo "${COMPREPLY[*]}"
)

"$CPACK" --config "$build/CPackConfig.cmake" -B "$scratch/packages" >cpack.log 2>&1 || { cat cpack.log && exit 1; }
mkdir tarball
tar -xf packages/*.tar.gz -C tarball --strip-components=1
dpkg-deb -x packages/*.deb deb
grep -q libavcodec <<<"$(dpkg-deb -f packages/*.deb Depends)"

ffmpeg -nostdin -v error -f lavfi -i testsrc2=size=128x96 -frames:v 5 -c:v mpeg4 -q:v 2 reference.mp4
ffmpeg -nostdin -v error -i reference.mp4 -c:v mpeg4 -q:v 20 encode.mp4
expected=$(score "$build/bin/vmaf")
[[ $expected =~ ^vmaf_estimate:\ [1-9][0-9]\. ]] || { echo "the build's command says \"$expected\"" && exit 1; }

for prefix in "$PWD/tarball" "$PWD/deb/usr"; do
  expect "the score" "$(score "$prefix/bin/vmaf")" "$expected"
  grep -qF 'fail_below' "$prefix/share/man/man1/vmaf.1"
  grep -qF Netflix "$prefix/share/doc/lockstep/NOTICE"
  grep -qF Lohmann "$prefix/share/doc/lockstep/licences/nlohmann-json3-dev"
  expect "a flag" "$(offers "$prefix" 'vmaf --subs' vmaf --subs)" --subsample
  expect "a subcommand" "$(offers "$prefix" 'vmaf par' vmaf par)" parity
  expect "a metric" "$(offers "$prefix" 'vmaf --feature motion_' --feature motion_)" motion_v2
  expect "a model" "$(offers "$prefix" 'vmaf -m version=vmaf_e' = vmaf_e)" vmaf_estimate
done
