#!/usr/bin/env bash
# Checks every kernel against Metal's types and address spaces: check.sh CLANG SOURCE-FOLDER KERNEL-FOLDER "PATH A=1"...
set -euo pipefail
clang=$1 source=$2 kernels=$3
shift 3

# Without the generic address space, clang cannot copy a struct. The dialect has no pointers that could use it.
check() {
  "$clang" -x clcpp -cl-std=clc++2021 -cl-no-stdinc -target spir64 -fsyntax-only -Werror \
    -Xclang -cl-ext=-all,+__opencl_c_generic_address_space,+__opencl_c_program_scope_global_variables \
    -I"$(dirname "$0")" -I"$source/backends/metal" -I"$source" "$@"
}

with_statement() {
  cat <<END
#include "prelude.inc"
struct Params { Address sums; };
KERNEL_BEGIN
CONST int kGroupSize = 64;
struct Shared { uint total; };
SHARED(Shared) sh;
FN void kernel_main() { $1 }
KERNEL_END
END
}

# The check itself must tell right from wrong.
with_statement 'shared_add(sh.total, subgroup_sum(1u));' | check -
for mistake in 'double wide = 1;' 'uint own = 0u; shared_add(own, 1u);' 'p.sums = 0;' 'metal::simd_sum(p.sums);' \
  'sh.total = min(local_id(), sh.total);' 'int device = 0;'; do
  if with_statement "$mistake" | check - 2>/dev/null; then
    echo "the check accepts: $mistake"
    exit 1
  fi
done

failed=0
for variant; do
  read -ra words <<<"$variant"
  definitions=("${words[@]:1}")
  check "${definitions[@]/#/-D}" "$kernels/${words[0]##*/}.entry" || failed=$((failed + 1))
done
echo "$(($# - failed)) passed, $failed failed"
((failed == 0 && $# > 0))
