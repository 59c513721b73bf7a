#include "chunk/count.h"

#include <algorithm>

#include "core/fail.h"
#include "core/thread_pool.h"
#include "input/pair_reader.h"

namespace lockstep::chunk {
namespace {

void require_seekable(const input::SourceInfo& video) {
  if (!video.seekable)
    fail("the frames of \"{}\" cannot be counted, since it can be read only once", video.path);
}

}  // namespace

// Headers only estimate, so it reads from a little before the estimate to the end, and from earlier if the
// clip has ended by then.
uint32_t count_frames(const input::InputSettings& settings) {
  const size_t renditions = settings.distorted.size();
  for (uint64_t margin = 16;; margin *= 8) {
    input::Inputs inputs(settings, std::vector<input::Voice>(renditions), usable_cores());
    require_seekable(inputs.reference());
    std::vector<input::Group> groups;
    uint64_t estimate = 0;
    for (size_t i = 0; i < renditions; ++i) {
      require_seekable(inputs.distorted(i));
      inputs.match(i);
      groups.push_back({{i}});
      estimate = std::max(estimate, inputs.expected_pairs(i).value_or(0));
    }
    const auto start = static_cast<uint32_t>(estimate - std::min(estimate, margin));
    input::PairReader reader(inputs, groups, start);
    uint32_t count = 0;
    while (const std::optional<input::Pairs> pairs = reader.next()) {
      if (pairs->reference) count = std::max(count, pairs->index + 1);
    }
    if (count > 0 || start == 0) return count;
  }
}

}  // namespace lockstep::chunk
