// Gives random access to a raw video as one long row of samples, for spot checks.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "video/read/byte_source.h"

namespace lockstep::video {

class RawSamples {
 public:
  // No bytes are consumed. In a pipe, only the first `pipe_bytes` can be read.
  RawSamples(ByteSource& bytes, int sample_bytes, uint64_t pipe_bytes);

  uint64_t size() const { return size_; }

  // Returns fewer than `count` samples if the video ends first.
  std::vector<uint16_t> read(uint64_t first, size_t count) const;

  // Returns short runs of samples, joined together. They start at even offsets, spread over `length` samples
  // from `first` on.
  std::vector<uint16_t> spread(uint64_t first, uint64_t length) const;

  static constexpr size_t kRunLength = 64;

 private:
  ByteSource& bytes_;
  int sample_bytes_;
  std::string_view piped_;
  uint64_t size_;
};

// Returns the mean absolute difference, over the length of the shorter argument.
double mean_difference(std::span<const uint16_t> one, std::span<const uint16_t> other);

}  // namespace lockstep::video
