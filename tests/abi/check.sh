#!/usr/bin/env bash
# Compares the library's interface with abi.txt: check.sh LIBRARY READELF LAYOUTS-COMMAND...
set -euo pipefail
export LC_ALL=C
library=$1 readelf=$2

{
  "$readelf" --dynamic "$library" | sed -n 's/.*soname: \[\(.*\)\]/soname \1/p'
  # A driver or FFmpeg among the dependencies would show as a line too many.
  "$readelf" --dynamic "$library" | sed -n 's/.*Shared library: \[\(.*\)\]/needs \1/p' |
    { grep -Ev 'needs (lib(c|m|dl|pthread|gcc_s|stdc\+\+|hwy|[at]san|ubsan)\.so|ld-linux)' || true; }
  "$readelf" --wide --dyn-syms "$library" | awk '$5 ~ /GLOBAL|WEAK|UNIQUE/ && $7 != "UND" { print "exports", $8 }' | sort
  "${@:3}"
} | diff -u "$(dirname "$0")/abi.txt" -
