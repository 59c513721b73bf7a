// One plan for videos that each have their own. The v1 models tell CAMBI each rendition's size, and all their
// other measures still analyse the reference once.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "lockstep/plan.h"

namespace lockstep {

// It gives sums alone, so it needs a Scorer with a chunk_start.
class LadderPlan {
 public:
  // Each of the plans is for one video. `together` is any plan for all of them, and says how they are
  // converted.
  LadderPlan(std::span<const Plan> plans, const Plan& together);

  const Plan& plan() const { return plan_; }

  // The same, with the work of one device given to another.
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
  std::vector<std::vector<Piece>> pieces_;  // By video.
};

}  // namespace lockstep
