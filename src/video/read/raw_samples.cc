#include "video/read/raw_samples.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>

namespace lockstep::video {

RawSamples::RawSamples(ByteSource& bytes, int sample_bytes, uint64_t pipe_bytes)
    : bytes_(bytes),
      sample_bytes_(sample_bytes),
      piped_(bytes.remaining() ? "" : bytes.peek(pipe_bytes)),
      size_(bytes.remaining().value_or(piped_.size()) / sample_bytes) {}

std::vector<uint16_t> RawSamples::read(uint64_t first, size_t count) const {
  first = std::min(first, size_);
  const std::unique_ptr<ByteSource> cursor = bytes_.fork();
  if (cursor) cursor->skip(first * sample_bytes_);
  const std::string_view bytes = cursor ? cursor->peek(count * sample_bytes_)
                                        : piped_.substr(first * sample_bytes_, count * sample_bytes_);
  std::vector<uint16_t> samples(bytes.size() / sample_bytes_);
  for (size_t i = 0; i < samples.size(); ++i) {
    const auto byte = [&](size_t at) { return static_cast<uint8_t>(bytes[at]); };
    samples[i] = sample_bytes_ == 1 ? byte(i) : byte(2 * i) | byte(2 * i + 1) << 8;
  }
  return samples;
}

// Steps of the golden ratio never fall into step with the rows, whatever their length.
std::vector<uint16_t> RawSamples::spread(uint64_t first, uint64_t length) const {
  constexpr int kRuns = 64;
  const auto room = static_cast<double>(length - std::min<uint64_t>(length, kRunLength));
  std::vector<uint16_t> samples;
  for (int run = 0; run < kRuns; ++run) {
    const auto offset = static_cast<uint64_t>(std::fmod(run * std::numbers::phi, 1.0) * room) / 2 * 2;
    const std::vector<uint16_t> part = read(first + offset, kRunLength);
    if (part.size() == kRunLength) samples.insert(samples.end(), part.begin(), part.end());
  }
  return samples;
}

double mean_difference(std::span<const uint16_t> one, std::span<const uint16_t> other) {
  const size_t count = std::min(one.size(), other.size());
  uint32_t total = 0;
  for (size_t i = 0; i < count; ++i) total += std::abs(one[i] - other[i]);
  return static_cast<double>(total) / static_cast<double>(std::max<size_t>(count, 1));
}

}  // namespace lockstep::video
