#include "video/read/thumbnail.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/arithmetic.h"

namespace lockstep::video {
namespace {

constexpr int kLeastLumaRows = 4 * kThumbnailRows;
constexpr int kLeastChromaRows = 2 * kThumbnailRows;
// With fewer samples, coarse grain would not average out.
constexpr int kLeastLumaSamples = 1 << 16;

// Returns the range of positions that a cell covers when `length` is divided into `cells`. In a tiny picture,
// cells overlap.
std::pair<int, int> extent_of(int cell, int cells, int length) {
  const int begin = cell * length / cells;
  return {begin, std::max((cell + 1) * length / cells, begin + 1)};
}

// Columns are summed first, since that loop vectorises whatever the width of a cell.
template <class Sample, class Sum>
Thumbnail cell_means(const Plane& rows, int width, int count, int depth) {
  constexpr int kWideCell = 16;
  Thumbnail means{};
  std::vector<Sum> columns(width);
  std::vector<uint32_t> totals(width + 1);
  std::array<std::pair<int, int>, kThumbnailColumns> extents;
  std::array<float, kThumbnailColumns> widths{};
  for (int column = 0; column < kThumbnailColumns; ++column) {
    const auto [left, right] = extents[column] = extent_of(column, kThumbnailColumns, width);
    widths[column] = static_cast<float>((right - left) << (depth - 8));
  }
  for (int row = 0; row < kThumbnailRows; ++row) {
    const auto [top, bottom] = extent_of(row, kThumbnailRows, count);
    std::copy_n(rows.row<Sample>(top), width, columns.begin());
    for (int y = top + 1; y < bottom; ++y) {
      const Sample* __restrict samples = rows.row<Sample>(y);
      Sum* __restrict sums = columns.data();
      for (int x = 0; x < width; ++x) sums[x] += samples[x];
    }
    std::array<int32_t, kThumbnailColumns> sums{};
    if (width >= kThumbnailColumns * kWideCell) {
      for (int column = 0; column < kThumbnailColumns; ++column)
        sums[column] = static_cast<int32_t>(std::accumulate(
            columns.begin() + extents[column].first, columns.begin() + extents[column].second, uint32_t{0}));
    } else {
      // For narrow cells, a running total is cheaper than setting up a loop for each.
      std::inclusive_scan(columns.begin(), columns.end(), totals.begin() + 1, std::plus(), uint32_t{0});
      for (int column = 0; column < kThumbnailColumns; ++column)
        sums[column] = static_cast<int32_t>(totals[extents[column].second] - totals[extents[column].first]);
    }
    // The division is in floats since that vectorises, and it still gives the same result on every machine.
    const auto height = static_cast<float>(bottom - top);
    for (int column = 0; column < kThumbnailColumns; ++column) {
      const auto level =
          static_cast<int32_t>((2 * static_cast<float>(sums[column]) / (widths[column] * height) + 1) / 2);
      means[row * kThumbnailColumns + column] = std::min(level, 255);
    }
  }
  return means;
}

Thumbnail neutral() {
  Thumbnail thumbnail;
  thumbnail.fill(128);
  return thumbnail;
}

}  // namespace

SampledRows thumbnail_rows(const Format& format, int plane) {
  // With more rows, a column's sum could overflow 16 bits.
  constexpr int kMostRows = 32 * kThumbnailRows;
  const int height = format.plane_height(plane);
  const int wanted = plane > 0
                         ? kLeastChromaRows
                         : std::clamp(divide_up(kLeastLumaSamples, format.width), kLeastLumaRows, kMostRows);
  const int step = std::max(height / wanted, 1);
  return {.first = step / 2, .step = step, .count = height / step};
}

Thumbnail thumbnail_of_rows(const Format& format, int plane, const Plane& rows) {
  const int width = format.plane_width(plane);
  const int count = thumbnail_rows(format, plane).count;
  if (width == 0 || count == 0) return neutral();
  return format.depth > 8 ? cell_means<uint16_t, uint32_t>(rows, width, count, format.depth)
                          : cell_means<uint8_t, uint16_t>(rows, width, count, format.depth);
}

Thumbnail make_thumbnail(const Picture& picture, int plane) {
  if (plane >= picture.format().planes()) return neutral();
  const SampledRows rows = thumbnail_rows(picture.format(), plane);
  const Plane& whole = picture.plane(plane);
  return thumbnail_of_rows(picture.format(), plane,
                           {whole.row<std::byte>(rows.first), whole.pitch * rows.step});
}

std::shared_ptr<const ChromaThumbnails> make_chroma_thumbnails(const Picture& picture) {
  if (picture.format().planes() > 1 && picture.plane(1).data == nullptr) return nullptr;
  return std::make_shared<const ChromaThumbnails>(
      ChromaThumbnails{make_thumbnail(picture, 1), make_thumbnail(picture, 2)});
}

}  // namespace lockstep::video
