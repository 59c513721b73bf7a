// The kernel dialect in GLSL. It needs 64-bit integers, 8- and 16-bit storage and buffer addresses.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_KHR_shader_subgroup_arithmetic : require

// Kernels rely on floats rounding to nearest even, and unless told so a driver may round them toward zero.
// These are SPIR-V's capability and execution mode RoundingModeRTE, for 32 bits.
spirv_execution_mode(capabilities = [4467], 4462, 32);

#define Address uint64_t
#define uint2 uvec2
#define uint4 uvec4

#define CONST const
#define FN
#define PRECISE precise
#define SHARED(T) shared T
#define UNROLL [[unroll]]
#define NO_UNROLL [[dont_unroll]]
#define shared_add(place, value) atomicAdd(place, value)

int local_id() { return int(gl_LocalInvocationID.x); }
int group_x() { return int(gl_WorkGroupID.x); }
int group_y() { return int(gl_WorkGroupID.y); }

bool subgroup_first() { return subgroupElect(); }
uint subgroup_sum(uint value) { return subgroupAdd(value); }

layout(buffer_reference, scalar, buffer_reference_align = 1) readonly buffer InU8 { uint8_t at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 2) readonly buffer InU16 { uint16_t at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer InU32 { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer InU32x2 { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer InU32x4 { uvec4 at[]; };
layout(buffer_reference, scalar, buffer_reference_align = 4) buffer OutU32 { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer OutU32x2 { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer OutU32x4 { uvec4 at[]; };

uint load_u8(Address base, uint index) { return uint(InU8(base).at[index]); }
uint load_u16(Address base, uint index) { return uint(InU16(base).at[index]); }
uint load_u32(Address base, uint index) { return InU32(base).at[index]; }
uvec2 load_u32x2(Address base, uint index) { return InU32x2(base).at[index]; }
uvec4 load_u32x4(Address base, uint index) { return InU32x4(base).at[index]; }
void store_u32(Address base, uint index, uint value) { OutU32(base).at[index] = value; }
void store_u32x2(Address base, uint index, uint x, uint y) { OutU32x2(base).at[index] = uvec2(x, y); }
void store_u32x4(Address base, uint index, uint x, uint y, uint z, uint w) {
  OutU32x4(base).at[index] = uvec4(x, y, z, w);
}
uint atomic_add(Address base, uint index, uint value) { return atomicAdd(OutU32(base).at[index], value); }

uint64_t mul_wide(uint a, uint b) { return uint64_t(a) * uint64_t(b); }
int64_t mul_wide_signed(int a, int b) { return int64_t(a) * int64_t(b); }
int bit_length(uint value) { return findMSB(value) + 1; }
uint float_bits(float value) { return floatBitsToUint(value); }
float bits_float(uint bits) { return uintBitsToFloat(bits); }
float rough_inverse(float value) { return 1.0 / value; }

float fused(float a, float b, float c) {
  precise float result = fma(a, b, c);
  return result;
}

#ifdef MATRIX
#if MATRIX
#include "backends/vulkan/matrix_units.inc"
#endif
#endif

#define KERNEL_BEGIN \
  layout(push_constant, scalar) uniform Push { Params p; };

#define KERNEL_END                      \
  layout(local_size_x = kGroupSize) in; \
  void main() { kernel_main(); }
