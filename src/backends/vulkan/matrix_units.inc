// The product of gpu/matrix.kernel as cooperative matrices. The order of a thread's elements is the driver's
// choice, so the host tries this one before it lets a metric use it.
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix : require
#extension GL_NV_integer_cooperative_matrix : require

#include "gpu/quad.kernel"

// To fill a matrix costs several instructions a word, so operands keep their own types between products.
#define HAS_MATRIX_UNITS
#define HAS_MATRIX_TYPES
#define LeftMatrix ucoopmatNV<8, gl_ScopeSubgroup, 16, 32>
#define RightMatrix ucoopmatNV<8, gl_ScopeSubgroup, 32, 8>

struct RightMatrices {
  RightMatrix at[4];
};

// The driver has the middle two words the other way round.
LeftMatrix left_matrix(Quad words) {
  LeftMatrix left;
  [[unroll]] for (int i = 0; i < 16; ++i) left[i] = unpack8(words.at[i / 8 + i / 4 % 2 * 2])[i % 4];
  return left;
}

// The bytes are taken by shifts, because the driver makes slower code from unpack8.
RightMatrix right_matrix(Quad halves_0, Quad halves_1, int digit) {
  RightMatrix right;
  [[unroll]] for (int i = 0; i < 8; ++i) {
    uint halves = i < 4 ? halves_0.at[(digit & 2) + i % 2] : halves_1.at[(digit & 2) + i % 2];
    right[i] = uint8_t(halves >> 8 * ((i & 2) + digit % 2));
  }
  return right;
}

RightMatrices right_matrices(Quad halves_0, Quad halves_1, int first, int count) {
  RightMatrices rights;
  [[unroll]] for (int m = 0; m < 4; ++m) {
    if (m < count) rights.at[m] = right_matrix(halves_0, halves_1, first + m);
  }
  return rights;
}

Quad matrix_product(LeftMatrix left, RightMatrices rights, int which, Quad start) {
  ucoopmatNV<32, gl_ScopeSubgroup, 16, 8> sums;
  [[unroll]] for (int i = 0; i < 4; ++i) sums[i] = start.at[i];
  sums = coopMatMulAddNV(left, rights.at[which], sums);
  [[unroll]] for (int i = 0; i < 4; ++i) start.at[i] = sums[i];
  return start;
}
