#include "app/search/complexity.h"

#include <algorithm>
#include <cmath>

namespace lockstep::search {
namespace {

void copy_as_8_bits(const Picture& picture, int y, uint8_t* to) {
  const Format& format = picture.format();
  if (format.depth == 8) {
    std::copy_n(picture.plane(0).row<const uint8_t>(y), format.width, to);
  } else {
    const auto* row = picture.plane(0).row<const uint16_t>(y);
    std::transform(row, row + format.width, to,
                   [shift = format.depth - 8](uint16_t sample) { return sample >> shift; });
  }
}

}  // namespace

Complexity ComplexityMeter::measure(const Picture& picture) {
  // Only this many rows are measured, which costs little beside decoding at any size.
  constexpr int kRows = 45;
  const Format& format = picture.format();
  const size_t width = format.width;
  std::vector<uint8_t> rows(kRows * width);
  std::vector<uint8_t> below(width);
  int64_t gradients = 0;
  int64_t squares = 0;
  for (int i = 0; i < kRows; ++i) {
    const int y = (2 * i + 1) * (format.height - 1) / (2 * kRows);
    uint8_t* const row = &rows[i * width];
    copy_as_8_bits(picture, y, row);
    copy_as_8_bits(picture, std::min(y + 1, format.height - 1), below.data());
    for (size_t x = 1; x < width; ++x) {
      const int gradient = std::abs(row[x] - row[x - 1]) + std::abs(row[x] - below[x]);
      gradients += gradient;
      squares += static_cast<int64_t>(gradient * gradient);
    }
  }
  const auto samples = static_cast<float>(rows.size());
  Complexity complexity{.texture = static_cast<float>(gradients) / samples,
                        .edges = std::sqrt(static_cast<float>(squares) / samples)};
  const video::Thumbnail thumbnail = video::make_thumbnail(picture, /*plane=*/0);
  if (!rows_before_.empty()) {
    complexity.motion = video::mean_difference(rows, rows_before_);
    complexity.change = video::mean_difference(thumbnail, thumbnail_before_);
  }
  rows_before_ = std::move(rows);
  thumbnail_before_ = thumbnail;
  return complexity;
}

std::vector<Scene> find_scenes(std::span<const Complexity> frames, uint64_t least_frames) {
  std::vector<float> changes(frames.size());
  std::ranges::transform(frames, changes.begin(), &Complexity::change);
  return video::find_scenes(changes, least_frames);
}

}  // namespace lockstep::search
