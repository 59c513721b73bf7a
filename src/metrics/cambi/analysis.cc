#include "metrics/cambi/analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "core/arithmetic.h"

#include "core/parse_exactly.h"

namespace lockstep::cambi {

Size Analysis::scale(int index) const {
  const int step = (halved ? 2 : 1) << index;
  return {divide_up(size.width, step), divide_up(size.height, step)};
}

size_t Analysis::samples_before(int index) const {
  size_t samples = 0;
  for (int i = 0; i < index; ++i) samples += scale(i).samples();
  return samples;
}

int Analysis::flatness_bound() const {
  const int blocks = (size.width / 64) * (size.height / 64);
  return (15 + 3 * ceil_log2(std::max(blocks, 1))) / 2;
}

std::vector<float> Analysis::reciprocals() const {
  std::vector<float> table(window * window + 1);
  for (int count = 1; count <= window * window; ++count) {
    table[count] = parse_exactly<float>(fmt::format("{:.9g}", 1.0 / count)).value();
  }
  return table;
}

// The running sum drifts from the exact positions, and the scores depend on that.
std::vector<int> picks(int from, int to) {
  const float step = static_cast<float>(from) / static_cast<float>(to);
  float position = step / 2 - 0.5F;
  std::vector<int> picked(to);
  for (int& index : picked) {
    const double rounded_up = double{position} + 0.5;
    index = std::min(static_cast<int>(rounded_up), from - 1);
    position += step;
  }
  return picked;
}

size_t pooled_count(double share, Size scale) {
  return std::max<size_t>(static_cast<size_t>(share * static_cast<double>(scale.samples())), 1);
}

}  // namespace lockstep::cambi
