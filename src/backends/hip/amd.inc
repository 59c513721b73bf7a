// The dialect's primitives on AMD's GPUs. They are clang's builtins, since HIP's headers take longer to
// compile than a kernel.
#include <stdint.h>

using uint = unsigned int;
using uint2 = uint __attribute__((ext_vector_type(2)));
using uint4 = uint __attribute__((ext_vector_type(4)));
using Address = uint64_t;

#define FN __attribute__((device, always_inline)) inline
#define ENTRY \
  __attribute__((global, amdgpu_flat_work_group_size(Kernel::kGroupSize, Kernel::kGroupSize))) void
#define BATCH_ARGUMENT const Batch
#define GROUP_MEMORY __attribute__((shared, aligned(16)))

FN int local_id() { return __builtin_amdgcn_workitem_id_x(); }
FN int group_x() { return __builtin_amdgcn_workgroup_id_x(); }
FN int group_y() { return __builtin_amdgcn_workgroup_id_y(); }
FN uint group_z() { return __builtin_amdgcn_workgroup_id_z(); }

// The barrier instruction alone orders no memory access, so it needs the fences.
FN void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

FN uint wavefront_width() { return __builtin_amdgcn_wavefrontsize(); }
FN uint value_of_lane(uint value, uint lane) {
  return uint(__builtin_amdgcn_ds_bpermute(int(lane * sizeof(uint)), int(value)));
}

// Casting from the global address space spares each access a test of where it points.
template <class T>
FN T* global_element(Address base, uint index) {
  return (T*)((__attribute__((address_space(1))) T*)base + index);
}

template <class T>
FN T read_only(T* place) {
  return *place;
}

FN uint add_atomically(uint* place, uint value) {
  return __hip_atomic_fetch_add(place, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

template <class T>
FN T min(T a, T b) {
  return __builtin_elementwise_min(a, b);
}
template <class T>
FN T max(T a, T b) {
  return __builtin_elementwise_max(a, b);
}
template <class T>
FN T abs(T value) {
  return __builtin_elementwise_abs(value);
}

FN float floor(float value) { return __builtin_floorf(value); }
FN int64_t mul_wide_signed(int a, int b) { return int64_t(a) * b; }
FN int bit_length(uint value) { return value == 0 ? 0 : 32 - __builtin_clz(value); }
FN uint float_bits(float value) { return __builtin_bit_cast(uint, value); }
FN float bits_float(uint bits) { return __builtin_bit_cast(float, bits); }
FN float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
FN float rough_inverse(float value) { return __builtin_amdgcn_rcpf(value); }
