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

#include "backends/streams/prelude_shared.inc"
