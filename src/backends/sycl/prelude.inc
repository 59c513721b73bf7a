// The kernel dialect for DPC++. It calls the SPIR-V instructions that SYCL's classes wrap, because parsing
// sycl.hpp would add many seconds to each variant. What GLSL has as globals are members of a struct here.
#include <cstdint>
#include <sycl/__spirv/spirv_vars.hpp>
#include <sycl/detail/sycl_local_mem_builtins.hpp>

using uint = unsigned int;
using uint2 = uint __attribute__((ext_vector_type(2)));
using uint4 = uint __attribute__((ext_vector_type(4)));
using Address = uint64_t;

#define IN_GLOBAL __attribute__((opencl_global))
#define IN_GROUP __attribute__((opencl_local))

#define CONST static constexpr
#define FN __attribute__((always_inline)) inline
// PRECISE needs no definition, since the build turns floating-point contraction off.
#define PRECISE
#define SHARED(T) T&
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

// SPIR-V's numbers for scopes and memory semantics.
enum : int { kDeviceScope = 1, kGroupScope = 2 };
enum : int { kRelaxed = 0, kSharedMemoryInOrder = 0x110 };

FN int local_id() { return int(__spirv_LocalInvocationId_x()); }
FN int group_x() { return int(__spirv_WorkgroupId_x()); }
FN int group_y() { return int(__spirv_WorkgroupId_y()); }
FN void barrier() { __spirv_ControlBarrier(kGroupScope, kGroupScope, kSharedMemoryInOrder); }

// Each thread is its own subgroup. The CPU device miscompiles VIF once a kernel has subgroup instructions,
// and GPUs should get the very image that is tested there.
FN bool subgroup_first() { return true; }
FN uint subgroup_sum(uint value) { return value; }
FN void shared_add(uint& place, uint value) {
  __spirv_AtomicIAdd((IN_GROUP uint*)&place, kGroupScope, kRelaxed, value);
}

template <class T>
FN IN_GLOBAL T& global_element(Address base, uint index) {
  return reinterpret_cast<IN_GLOBAL T*>(base)[index];
}

FN uint load_u8(Address base, uint index) { return global_element<uint8_t>(base, index); }
FN uint load_u16(Address base, uint index) { return global_element<uint16_t>(base, index); }
FN uint load_u32(Address base, uint index) { return global_element<uint>(base, index); }
FN uint2 load_u32x2(Address base, uint index) { return global_element<uint2>(base, index); }
FN uint4 load_u32x4(Address base, uint index) { return global_element<uint4>(base, index); }
FN void store_u32(Address base, uint index, uint value) { global_element<uint>(base, index) = value; }
FN void store_u32x2(Address base, uint index, uint x, uint y) {
  global_element<uint2>(base, index) = uint2{x, y};
}
FN void store_u32x4(Address base, uint index, uint x, uint y, uint z, uint w) {
  global_element<uint4>(base, index) = uint4{x, y, z, w};
}
FN uint atomic_add(Address base, uint index, uint value) {
  return __spirv_AtomicIAdd(&global_element<uint>(base, index), kDeviceScope, kRelaxed, value);
}

template <class T>
FN T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
FN T max(T a, T b) {
  return a < b ? b : a;
}
FN int abs(int value) { return value < 0 ? int(0u - uint(value)) : value; }
FN float abs(float value) { return __builtin_fabsf(value); }
FN float floor(float value) { return __spirv_ocl_floor(value); }

FN uint64_t mul_wide(uint a, uint b) { return uint64_t(a) * b; }
FN int64_t mul_wide_signed(int a, int b) { return int64_t(a) * b; }
FN int bit_length(uint value) { return 32 - int(__spirv_ocl_clz(value)); }
FN uint float_bits(float value) { return __builtin_bit_cast(uint, value); }
FN float bits_float(uint bits) { return __builtin_bit_cast(float, bits); }
FN float fused(float a, float b, float c) { return __spirv_ocl_fma(a, b, c); }
FN float rough_inverse(float value) { return 1.0f / value; }

#define KERNEL_BEGIN \
  struct Kernel {    \
    const Params& p;

// The entry point is a free-function kernel. The plug-in finds it by the name `entry`, and asks it for its
// group size.
#define KERNEL_END                                                                      \
  }                                                                                     \
  ;                                                                                     \
  extern "C" SYCL_EXTERNAL [[__sycl_detail__::add_ir_attributes_function(               \
      "sycl-nd-range-kernel", "sycl-work-group-size", 2, Kernel::kGroupSize)]] void     \
  entry(Params p) {                                                                     \
    auto* sh = (Kernel::Shared*)__sycl_allocateLocalMemory(sizeof(Kernel::Shared), 16); \
    Kernel{p, *sh}.kernel_main();                                                       \
  }
