// What the preludes of CUDA and HIP have in common. They define FN, ENTRY, BATCH_ARGUMENT, GROUP_MEMORY,
// group_z, global_element, read_only and add_atomically first. What GLSL has as globals are members of a
// struct here.
#include "backends/streams/launch_limits.h"

#define CONST static constexpr
// PRECISE needs no definition, since the build turns floating-point contraction off.
#define PRECISE
#define SHARED(T) T&
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define shared_add(place, value) add_atomically(&(place), value)

FN uint load_u8(Address base, uint index) { return read_only(global_element<uint8_t>(base, index)); }
FN uint load_u16(Address base, uint index) { return read_only(global_element<uint16_t>(base, index)); }
FN uint load_u32(Address base, uint index) { return read_only(global_element<uint>(base, index)); }
FN uint2 load_u32x2(Address base, uint index) { return read_only(global_element<uint2>(base, index)); }
FN uint4 load_u32x4(Address base, uint index) { return read_only(global_element<uint4>(base, index)); }
FN void store_u32(Address base, uint index, uint value) { *global_element<uint>(base, index) = value; }
FN void store_u32x2(Address base, uint index, uint x, uint y) {
  *global_element<uint2>(base, index) = uint2{x, y};
}
FN void store_u32x4(Address base, uint index, uint x, uint y, uint z, uint w) {
  *global_element<uint4>(base, index) = uint4{x, y, z, w};
}
FN uint atomic_add(Address base, uint index, uint value) {
  return add_atomically(global_element<uint>(base, index), value);
}

FN uint64_t mul_wide(uint a, uint b) { return uint64_t(a) * b; }

#define KERNEL_BEGIN \
  struct Kernel {    \
    const Params& p;

// One launch runs several dispatches of a kernel, told apart by z.
#define KERNEL_END                                                                                 \
  }                                                                                                \
  ;                                                                                                \
  static_assert(Kernel::kGroupSize % 64 == 0, "a group must hold whole subgroups of every width"); \
  struct Batch {                                                                                   \
    Params at[lockstep::streams::kDispatchesPerLaunch];                                            \
  };                                                                                               \
  extern "C" ENTRY entry(BATCH_ARGUMENT batch) {                                                   \
    GROUP_MEMORY Kernel::Shared sh;                                                                \
    Kernel{batch.at[group_z()], sh}.kernel_main();                                                 \
  }
