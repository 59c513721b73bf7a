// The kernel dialect in CUDA.
#include "backends/cuda/nvidia.inc"

FN bool subgroup_first() { return threadIdx.x % 32 == 0; }
FN uint subgroup_sum(uint value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(~0u, value);
#else
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(~0u, value, distance);
  return value;
#endif
}

#define HAS_PERMUTE_BYTES
FN uint permute_bytes(uint a, uint b, uint places) { return __byte_perm(a, b, places); }

#define HAS_PAIR_PRODUCT
FN int pair_product(uint signed_halves, uint bytes, bool upper, int sum) {
  if (upper) {
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(signed_halves), "r"(bytes));
  } else {
    asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(signed_halves), "r"(bytes));
  }
  return sum;
}

#define HAS_TRUNCATED_FLOAT
FN float truncated_float(int value) { return __int2float_rz(value); }

#define HAS_MATRIX_UNITS
#include "gpu/quad.kernel"
FN Quad multiply_on_matrix_units(Quad left, uint right_0, uint right_1, Quad sums) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+r"(sums.at[0]), "+r"(sums.at[1]), "+r"(sums.at[2]), "+r"(sums.at[3])
      : "r"(left.at[0]), "r"(left.at[1]), "r"(left.at[2]), "r"(left.at[3]), "r"(right_0), "r"(right_1));
#else
  // Turing multiplies a quarter at a time.
  const auto add_quarter = [](uint a, uint b, uint& even, uint& odd) {
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
                 : "+r"(even), "+r"(odd)
                 : "r"(a), "r"(b));
  };
  add_quarter(left.at[0], right_0, sums.at[0], sums.at[1]);
  add_quarter(left.at[1], right_0, sums.at[2], sums.at[3]);
  add_quarter(left.at[2], right_1, sums.at[0], sums.at[1]);
  add_quarter(left.at[3], right_1, sums.at[2], sums.at[3]);
#endif
  return sums;
}

#include "backends/streams/prelude_shared.inc"
