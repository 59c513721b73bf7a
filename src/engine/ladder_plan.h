// Joins the plans of several renditions into one. Their plans differ because the v1 models tell CAMBI each
// rendition's size, but all other measures can still share one analysis of the reference.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "lockstep/plan.h"

namespace lockstep {

// The joined plan yields sums but no scores, so it needs a Scorer with a chunk_start.
class LadderPlan {
 public:
  // Each of `plans` is for one video. `together` is any plan for all the videos, and supplies their formats
  // and conversion.
  LadderPlan(std::span<const Plan> plans, const Plan& together);

  const Plan& plan() const { return plan_; }

  // Returns the joined plan with the work of one device moved to another.
  Plan moved(const DeviceHandle& from, const DeviceHandle& to) const;

  // Copies one video's sums into the layout of its own plan.
  void extract(size_t video, std::span<const std::byte> sums, std::span<std::byte> own) const;

 private:
  struct Piece {
    size_t from;
    size_t to;
    size_t bytes;
  };

  Plan plan_;
  // Each video has a list of the pieces that make up its sums.
  std::vector<std::vector<Piece>> pieces_;
};

}  // namespace lockstep
