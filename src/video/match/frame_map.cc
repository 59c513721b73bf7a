#include "video/match/frame_map.h"

#include <algorithm>

namespace lockstep::video {

FrameMap::FrameMap(std::span<const Run> runs) {
  for (const Run& run : runs) append(run);
}

FrameMap FrameMap::in_order(FramePair first) {
  FrameMap map;
  map.append(Run{first.reference, first.distorted, kEndless});
  return map;
}

void FrameMap::append(const Run& run) {
  if (run.length == 0) return;
  if (!runs_.empty()) {
    Run& last = runs_.back();
    const uint64_t step = last.length > 1 ? last.step : run.reference - last.reference;
    const bool continues = run.distorted == last.distorted + last.length &&
                           run.reference == last.reference + last.length * step &&
                           (run.length == 1 || run.step == step);
    if (continues) {
      last.step = step;
      last.length += run.length;
      ends_.back() += run.length;
      return;
    }
  }
  ends_.push_back(size() + run.length);
  runs_.push_back({run.reference, run.distorted, run.length, run.length > 1 ? run.step : 1});
}

Run FrameMap::run_from(uint64_t index) const {
  const auto end = std::ranges::upper_bound(ends_, index);
  const Run& run = runs_[end - ends_.begin()];
  const FramePair first = run.at(run.length - (*end - index));
  return {first.reference, first.distorted, *end - index, run.step};
}

std::optional<FramePair> FrameMap::at(uint64_t index) const {
  return index < size() ? std::optional(run_from(index).at(0)) : std::nullopt;
}

std::optional<uint64_t> FrameMap::find(FramePair pair) const {
  const auto after = std::ranges::upper_bound(runs_, pair.distorted, {}, &Run::distorted);
  if (after == runs_.begin()) return std::nullopt;
  const Run& run = *std::prev(after);
  const uint64_t offset = pair.distorted - run.distorted;
  if (offset >= run.length || run.at(offset) != pair) return std::nullopt;
  return ends_[after - runs_.begin() - 1] - run.length + offset;
}

FrameMap FrameMap::slice(uint64_t first, uint64_t end) const {
  FrameMap part;
  end = std::min(end, size());
  for (uint64_t index = first; index < end;) {
    Run run = run_from(index);
    run.length = std::min(run.length, end - index);
    part.append(run);
    index += run.length;
  }
  return part;
}

uint64_t FrameMap::agreement(const FrameMap& other, bool compare_distorted) const {
  uint64_t index = 0;
  while (index < std::min(size(), other.size())) {
    const Run ours = run_from(index);
    const Run theirs = other.run_from(index);
    if (ours.reference != theirs.reference || (compare_distorted && ours.distorted != theirs.distorted))
      break;
    index += ours.step == theirs.step ? std::min(ours.length, theirs.length) : 1;
  }
  return index;
}

uint64_t FrameMap::common_pairs(const FrameMap& other) const {
  return agreement(other, /*compare_distorted=*/true);
}

bool FrameMap::shares_reference(const FrameMap& other) const {
  return agreement(other, /*compare_distorted=*/false) == std::min(size(), other.size());
}

}  // namespace lockstep::video
