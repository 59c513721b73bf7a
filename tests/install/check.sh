#!/usr/bin/env bash
# Installs a build, moves it, builds the examples against it in each documented way, and compares their scores with
# the installed command's: CMAKE=cmake CC=cc CXX=c++ check.sh BUILD-FOLDER
set -euo pipefail
examples=$(cd "$(dirname "$0")/../../examples" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$CMAKE" --install "$1" --prefix "$scratch/installed" >/dev/null
cd "$scratch"
mv installed prefix
PKG_CONFIG_PATH=$(dirname "$(find "$PWD/prefix" -name libvmaf.pc)")
export PKG_CONFIG_PATH
libraries=$(pkg-config --variable=libdir libvmaf)
pkg-config --exact-version=3.2.0 libvmaf
read -ra includes <<<"$(pkg-config --cflags libvmaf)"
read -ra shared <<<"$(pkg-config --libs libvmaf)"
read -ra static <<<"$(pkg-config --static --libs libvmaf)"

# Each C header stands alone, under the short name that FFmpeg uses.
for header in prefix/include/libvmaf/*.h; do
  program="#include <${header##*/}>"$'\nint main(void) { return 0; }'
  "$CC" -std=c99 -pedantic-errors -Wall -Werror -fsyntax-only "${includes[@]}" -xc - <<<"$program"
  "$CXX" -std=c++11 -pedantic-errors -Wall -Werror -fsyntax-only "${includes[@]}" -xc++ - <<<"$program"
done

"$CMAKE" -S "$examples" -B cmake -DCMAKE_PREFIX_PATH="$PWD/prefix" >/dev/null
"$CMAKE" --build cmake
"$CC" -std=c99 -pedantic-errors "$examples/score.c" "${includes[@]}" "${shared[@]}" -Wl,-rpath,"$libraries" -o shared
"$CC" "$examples/score.c" "${includes[@]}" "${static[@]/#-lvmaf/$libraries/libvmaf.a}" -o static

# Three frames of 64x48, with text for samples.
head -c 13824 <(seq 100000 102000) >reference.yuv
tr 59 48 <reference.yuv >distorted.yuv
prefix/bin/vmaf -q -r reference.yuv -d distorted.yuv -w 64 -h 48 -p 420 -b 8 -m version=vmaf_estimate -o log.xml
expected=$(sed -n 's/.*name="vmaf_estimate".* mean="\([0-9.]*\)".*/\1/p' log.xml)
[[ $expected =~ ^[1-9][0-9]\. ]] || { echo "the command's score \"$expected\" is clipped or absent" && exit 1; }

for program in cmake/score_c cmake/score_cpp ./shared ./static; do
  score=$("$program" reference.yuv distorted.yuv 64 48 vmaf_estimate)
  echo "$program: $score"
  [[ $score == "$expected" ]] || { echo "but the command gives $expected" && exit 1; }
done
