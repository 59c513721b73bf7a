// Pairs the frames of two videos by order, reading ahead where files allow it.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "core/thread_pool.h"
#include "input/inputs.h"

namespace lockstep::input {

struct Pair {
  uint32_t index = 0;  // from 0, whatever was skipped
  Picture reference;
  Picture distorted;
};

struct UnequalLengths {
  std::string shorter;  // paths
  std::string longer;
};

class PairReader {
 public:
  // The inputs must outlive it, and the pool has their format. With fewer than two threads it starts none.
  PairReader(Inputs& inputs, PicturePool pool, unsigned threads);

  // Null at the end. Throws if a frame is damaged, or if there is not even one pair.
  std::optional<Pair> next();

  // Once the end is reached: set if one video had frames left.
  const std::optional<UnequalLengths>& unequal_lengths() const { return unequal_lengths_; }

 private:
  struct Pending {
    Pair pair;
    std::vector<std::future<void>> fills;
  };

  void skip_leading_frames();
  bool start_pair();

  Inputs& inputs_;
  PicturePool pool_;
  size_t window_;  // pairs being read at once
  uint32_t started_ = 0;
  bool ended_ = false;
  std::optional<UnequalLengths> unequal_lengths_;
  std::deque<Pending> pending_;
  ThreadPool readers_;
};

}  // namespace lockstep::input
