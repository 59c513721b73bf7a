// libvmaf finds eigenvalues by iteration. None are needed: elimination gives the energies, and a tridiagonal
// form gives both the entropies and the test for degeneracy. speed_blocks.kernel rounds in the same order.
#include "metrics/speed/model.h"

#include <cmath>
#include <numeric>

namespace lockstep::speed {
namespace {

using Row = PlaneModel::Row;
using Matrix = PlaneModel::Matrix;

constexpr size_t kColumns = Row().size();

Matrix covariances(const WindowSums& sums, int patches, int scaling) {
  const auto totals = std::span(sums).last<kPatch>();
  Matrix matrix{};
  for (int i = 0; i < kPatch; ++i) {
    for (int j = i; j < kPatch; ++j) {
      matrix[i][j] = matrix[j][i] =
          covariance_of(sums[window_of(i, j)], totals[i], totals[j], patches, scaling);
    }
  }
  return matrix;
}

// Returns false at a pivot that is too small. No pivot is below the least eigenvalue, so the matrix is then
// degenerate.
bool eliminate(Matrix& matrix, Row& inverse_pivots) {
  for (int k = 0; k < kPatch; ++k) {
    const Row row = matrix[k];
    if (row[k] < kLeastEigenvalue) return false;
    inverse_pivots[k] = 1 / row[k];
    for (int i = k + 1; i < kPatch; ++i) {
      const float factor = row[i] * inverse_pivots[k];
      for (size_t j = 0; j < kColumns; ++j) matrix[i][j] -= factor * row[j];
    }
  }
  return true;
}

float dot(const Row& a, const Row& b, int first) {
  return std::inner_product(&a[first], &a[kPatch], &b[first], 0.0F);
}

// Applies Householder's reflection to both sides of the matrix. The mirror is the plane perpendicular to
// `normal`.
void reflect(Matrix& matrix, const Row& normal, float half_square, int first) {
  const float inverse = 1 / half_square;
  Row image{};
  for (int i = first; i < kPatch; ++i) {
    for (size_t j = 0; j < kColumns; ++j) image[j] += matrix[i][j] * normal[i];
  }
  for (float& value : image) value *= inverse;
  const float along = dot(normal, image, first) * inverse * 0.5F;
  for (size_t j = 0; j < kColumns; ++j) image[j] -= along * normal[j];
  for (int i = first; i < kPatch; ++i) {
    for (size_t j = 0; j < kColumns; ++j) matrix[i][j] -= normal[i] * image[j] + image[i] * normal[j];
  }
}

Tridiagonal tridiagonal_of(Matrix matrix) {
  Tridiagonal result{.diagonal = {matrix[0][0]}, .squares_before = {}};
  for (int k = 1; k < kPatch; ++k) {
    Row normal{};
    std::copy(&matrix[k - 1][k], &matrix[k - 1][kPatch], &normal[k]);
    const float square = dot(normal, normal, k);
    if (square >= kNegligible && k + 1 < kPatch) {
      const float length = root_of(square);
      const float half_square = square + std::abs(normal[k]) * length;
      normal[k] += normal[k] < 0 ? -length : length;
      reflect(matrix, normal, half_square, k);
    }
    result.squares_before[k] = square;
    result.diagonal[k] = matrix[k][k];
  }
  return result;
}

}  // namespace

PlaneModel::PlaneModel(const WindowSums& sums, int patches, int scaling)
    : eliminated(covariances(sums, patches, scaling)), tridiagonal(tridiagonal_of(eliminated)) {
  degenerate = is_degenerate(tridiagonal, patches) || !eliminate(eliminated, inverse_pivots);
}

}  // namespace lockstep::speed
