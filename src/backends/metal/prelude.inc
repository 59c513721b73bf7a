// The kernel dialect in the Metal Shading Language: C++14 with address spaces. A thread learns its place from
// the entry point's arguments, so what GLSL has as globals are members of a struct here.
#pragma once

#include <metal_stdlib>

using metal::abs;
using metal::floor;
using metal::max;
using metal::min;
using Address = uint64_t;

#define CONST static constant constexpr
#define FN
// PRECISE needs no definition, since the build turns floating-point contraction off.
#define PRECISE
#define SHARED(T) threadgroup T&
#define UNROLL _Pragma("clang loop unroll(full)")
#define NO_UNROLL _Pragma("clang loop unroll(disable)")

// The emulation in tests/metal defines this itself, since C++ has no variable that a group of threads shares.
#ifndef GROUP_VARIABLE
#define GROUP_VARIABLE(T, name) threadgroup T name
#endif

inline void barrier() { metal::threadgroup_barrier(metal::mem_flags::mem_threadgroup); }
inline bool subgroup_first() { return metal::simd_is_first(); }
inline uint subgroup_sum(uint value) { return metal::simd_sum(value); }

inline void shared_add(threadgroup uint& place, uint value) {
  metal::atomic_fetch_add_explicit(reinterpret_cast<threadgroup metal::atomic_uint*>(&place), value,
                                   metal::memory_order_relaxed);
}

inline uint load_u8(Address base, uint index) { return reinterpret_cast<const device uint8_t*>(base)[index]; }
inline uint load_u16(Address base, uint index) {
  return reinterpret_cast<const device uint16_t*>(base)[index];
}
inline uint load_u32(Address base, uint index) { return reinterpret_cast<const device uint*>(base)[index]; }
inline uint2 load_u32x2(Address base, uint index) {
  return reinterpret_cast<const device uint2*>(base)[index];
}
inline uint4 load_u32x4(Address base, uint index) {
  return reinterpret_cast<const device uint4*>(base)[index];
}
inline void store_u32(Address base, uint index, uint value) {
  reinterpret_cast<device uint*>(base)[index] = value;
}
inline void store_u32x2(Address base, uint index, uint x, uint y) {
  reinterpret_cast<device uint2*>(base)[index] = uint2{x, y};
}
inline void store_u32x4(Address base, uint index, uint x, uint y, uint z, uint w) {
  reinterpret_cast<device uint4*>(base)[index] = uint4{x, y, z, w};
}
inline uint atomic_add(Address base, uint index, uint value) {
  return metal::atomic_fetch_add_explicit(reinterpret_cast<device metal::atomic_uint*>(base) + index, value,
                                          metal::memory_order_relaxed);
}

inline uint64_t mul_wide(uint a, uint b) { return uint64_t(a) * uint64_t(b); }
inline int64_t mul_wide_signed(int a, int b) { return int64_t(a) * int64_t(b); }
inline int bit_length(uint value) { return 32 - int(metal::clz(value)); }
inline uint float_bits(float value) { return as_type<uint>(value); }
inline float bits_float(uint bits) { return as_type<float>(bits); }
inline float fused(float a, float b, float c) { return metal::fma(a, b, c); }
inline float rough_inverse(float value) { return 1.0f / value; }

#define KERNEL_BEGIN                                \
  struct Kernel {                                   \
    uint2 group_in_grid;                            \
    uint thread_in_group;                           \
    constant Params& p;                             \
    int local_id() { return int(thread_in_group); } \
    int group_x() { return int(group_in_grid.x); }  \
    int group_y() { return int(group_in_grid.y); }

// The host reads the group size back from the limit of the empty kernel's pipeline. That of the real one may
// be lower, if it needs many registers.
#define KERNEL_END                                                                            \
  }                                                                                           \
  ;                                                                                           \
  [[max_total_threads_per_threadgroup(Kernel::kGroupSize)]] kernel void entry(                \
      constant Params& p [[buffer(0)]], uint2 group_in_grid [[threadgroup_position_in_grid]], \
      uint thread_in_group [[thread_index_in_threadgroup]]) {                                 \
    GROUP_VARIABLE(Kernel::Shared, sh);                                                       \
    Kernel{group_in_grid, thread_in_group, p, sh}.kernel_main();                              \
  }                                                                                           \
  [[max_total_threads_per_threadgroup(Kernel::kGroupSize)]] kernel void group_size() {}
