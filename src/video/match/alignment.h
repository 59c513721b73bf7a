// Finds out from the pictures whether two videos are a few frames apart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "video/read/thumbnail.h"

namespace lockstep::video {

// How many frames of each video find_offset can use.
constexpr size_t kAlignmentWindow = 16;

// The largest offset that is tried, and the frames that must favour it.
constexpr int kAlignmentReach = 4;
constexpr int kAlignmentRun = 5;

// Of two distances between thumbnails.
bool far_better(int cost, int other_cost);

// The sum of absolute differences, for host pictures of one format.
uint64_t luma_distance(const Picture& one, const Picture& other);

// The frames that must be dropped from the front of the reference (positive) or of the distorted video
// (negative) for the two to fit. It is 0 unless the first frames, and a run after them, then fit far better.
int find_offset(std::span<const Thumbnail* const> reference, std::span<const Thumbnail* const> distorted);

}  // namespace lockstep::video
