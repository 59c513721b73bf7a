// The kernel dialect in CUDA. What GLSL has as globals are members of a struct here.
#include <cstdint>

#include "backends/cuda/launch_limits.h"

using uint = unsigned int;
using Address = uint64_t;

#define CONST static constexpr
#define FN __device__ __forceinline__
#define PRECISE  // the build turns contraction off
#define SHARED(T) T&
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define shared_add(place, value) atomicAdd(&(place), value)

FN int local_id() { return threadIdx.x; }
FN int group_x() { return blockIdx.x; }
FN int group_y() { return blockIdx.y; }
FN void barrier() { __syncthreads(); }

FN bool subgroup_first() { return threadIdx.x % 32 == 0; }
FN uint subgroup_sum(uint value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(~0u, value);
#else
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(~0u, value, distance);
  return value;
#endif
}

template <class T>
FN T* global_element(Address base, uint index) {
  T* element = reinterpret_cast<T*>(base) + index;
  __builtin_assume(__isGlobal(element));
  return element;
}

FN uint load_u8(Address base, uint index) { return __ldg(global_element<uint8_t>(base, index)); }
FN uint load_u16(Address base, uint index) { return __ldg(global_element<uint16_t>(base, index)); }
FN uint load_u32(Address base, uint index) { return __ldg(global_element<uint>(base, index)); }
FN uint2 load_u32x2(Address base, uint index) { return __ldg(global_element<uint2>(base, index)); }
FN uint4 load_u32x4(Address base, uint index) { return __ldg(global_element<uint4>(base, index)); }
FN void store_u32(Address base, uint index, uint value) { *global_element<uint>(base, index) = value; }
FN void store_u32x2(Address base, uint index, uint x, uint y) {
  *global_element<uint2>(base, index) = make_uint2(x, y);
}
FN void store_u32x4(Address base, uint index, uint x, uint y, uint z, uint w) {
  *global_element<uint4>(base, index) = make_uint4(x, y, z, w);
}
FN uint atomic_add(Address base, uint index, uint value) {
  return atomicAdd(global_element<uint>(base, index), value);
}

FN uint64_t mul_wide(uint a, uint b) { return uint64_t(a) * b; }
// In C++, nvcc makes three multiplies of this where it can prove something about a sign.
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

#define KERNEL_BEGIN \
  struct Kernel {    \
    const Params& p;

// One launch runs several dispatches of a kernel, told apart by z. kMinGroups caps the registers.
#define KERNEL_END                                                                          \
  };                                                                                        \
  struct Batch {                                                                            \
    Params at[lockstep::cuda::kDispatchesPerLaunch];                                        \
  };                                                                                        \
  extern "C" __global__ void __launch_bounds__(Kernel::kGroupSize, Kernel::kMinGroups)      \
      entry(const __grid_constant__ Batch batch) {                                          \
    __shared__ __align__(16) Kernel::Shared sh;                                             \
    Kernel{batch.at[blockIdx.z], sh}.kernel_main();                                         \
  }
