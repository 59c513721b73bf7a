// The dialect's primitives on NVIDIA's GPUs, except those of subgroups.
#include <cstdint>

using uint = unsigned int;
using Address = uint64_t;

#define FN __device__ __forceinline__
// kMinGroups caps the registers. The assembler refuses more threads than a multiprocessor holds, which is
// 1024 on Turing.
#if __CUDA_ARCH__ == 750
#define MIN_GROUPS \
  (Kernel::kMinGroups * Kernel::kGroupSize > 1024 ? 1024 / Kernel::kGroupSize : Kernel::kMinGroups)
#else
#define MIN_GROUPS Kernel::kMinGroups
#endif
#define ENTRY __global__ void __launch_bounds__(Kernel::kGroupSize, MIN_GROUPS)
#define BATCH_ARGUMENT const __grid_constant__ Batch
#define GROUP_MEMORY __shared__ __align__(16)

FN int local_id() { return threadIdx.x; }
FN int group_x() { return blockIdx.x; }
FN int group_y() { return blockIdx.y; }
FN uint group_z() { return blockIdx.z; }
FN void barrier() { __syncthreads(); }

template <class T>
FN T* global_element(Address base, uint index) {
  T* element = reinterpret_cast<T*>(base) + index;
  __builtin_assume(__isGlobal(element));
  return element;
}

template <class T>
FN T read_only(T* place) {
  return __ldg(place);
}

FN uint add_atomically(uint* place, uint value) { return atomicAdd(place, value); }

// This is assembly because nvcc turns the C++ form into three multiplies where it can prove something about a
// sign.
FN int64_t mul_wide_signed(int a, int b) {
  int64_t product;
  asm("mul.wide.s32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
  return product;
}
FN int bit_length(uint value) { return 32 - __clz(value); }
FN uint float_bits(float value) { return __float_as_uint(value); }
FN float bits_float(uint bits) { return __uint_as_float(bits); }
FN float fused(float a, float b, float c) { return __fmaf_rn(a, b, c); }
FN float rough_inverse(float value) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}
