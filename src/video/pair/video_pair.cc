#include "video/pair/video_pair.h"

#include <algorithm>
#include <cmath>

#include "video/match/time_check.h"

namespace lockstep::video {
namespace {

uint64_t saturating_sub(uint64_t count, uint64_t taken) { return count - std::min(count, taken); }

uint64_t converted_count(uint64_t stored, const Recipe& recipe) {
  return std::llround(static_cast<double>(stored) * frame_yield(recipe.deinterlacing));
}

}  // namespace

// Only a deinterlacer changes the time base. Calling converted() for each frame costs little beside
// deinterlacing.
std::optional<double> VideoPair::seconds(Side side, int64_t ticks) const {
  const SourceInfo& stored = video(side).info();
  return recipe(side).deinterlacing == Deinterlacing::kNone ? stored.seconds(ticks)
                                                            : converted(stored, recipe(side)).seconds(ticks);
}

std::optional<ShownRate> VideoPair::shown_rate(Side side) const {
  const SourceInfo& info = video(side).info();
  std::vector<double> times;
  // The packets of interlaced video may be fields.
  if (info.kind == Kind::kDecoded && info.time_base && info.scan != Scan::kInterlaced) {
    for (const int64_t ticks : video(side).packet_times()) times.push_back(info.seconds(ticks).value());
  }
  std::optional<ShownRate> rate = video::shown_rate(info.frame_rate, times);
  if (rate) rate->frames_per_second *= frame_yield(recipe(side).deinterlacing);
  return rate;
}

bool VideoPair::follows_times() const {
  if (settings().pairing == Pairing::kTime) return true;
  // With --as_is, two uncompressed videos pair by order, as they do in libvmaf.
  if (settings().pairing == Pairing::kOrder || (settings().as_is && uncompressed())) return false;
  return reference().time_base && distorted().time_base;
}

uint64_t VideoPair::skipped_frames(Side side, Deinterlacing deinterlacing) const {
  return side == Side::kReference
             ? Inputs::frames_in(settings().skip_reference, video(side), deinterlacing, "--frame_skip_ref")
             : Inputs::frames_in(settings().skip_distorted, video(side), deinterlacing, "--frame_skip_dist");
}

std::optional<uint64_t> VideoPair::count_frames(Side side) const {
  const SourceInfo& info = video(side).info();
  if (!info.seekable) return std::nullopt;
  return converted_count(info.most_frames ? *info.most_frames : video(side).packet_times().size(),
                         recipe(side));
}

bool VideoPair::equal_lengths() const {
  return !piped() && saturating_sub(*count_frames(Side::kReference), start.reference) ==
                         saturating_sub(*count_frames(Side::kDistorted), start.distorted);
}

bool VideoPair::times_agree() const {
  if (conversions.reference.deinterlacing != Deinterlacing::kNone ||
      conversions.distorted.deinterlacing != Deinterlacing::kNone)
    return false;
  const std::vector<int64_t>& ours = video(Side::kReference).packet_times();
  const std::vector<int64_t>& theirs = video(Side::kDistorted).packet_times();
  ClockCheck clock;
  const uint64_t pairs = std::min(
      {saturating_sub(ours.size(), start.reference), saturating_sub(theirs.size(), start.distorted), limit});
  for (uint64_t i = 0; i < pairs; ++i) {
    if (!clock.agrees(reference().seconds(ours[start.reference + i]).value_or(0),
                      distorted().seconds(theirs[start.distorted + i]).value_or(0)))
      return false;
  }
  return true;
}

std::optional<uint64_t> VideoPair::expected_pairs() const {
  uint64_t pairs = std::min(end(), match.complete ? match.frames.size() : FrameMap::kEndless);
  for (const Side side : {Side::kDistorted, Side::kReference}) {
    const SourceInfo& info = video(side).info();
    const std::optional<uint64_t> frames = info.most_frames ? info.most_frames : info.promised_frames;
    if (!frames || match.complete) continue;
    pairs = std::min(pairs, saturating_sub(converted_count(*frames, recipe(side)), frame_of(start, side)));
    // Each frame of a compressed video gets a pair, whatever the reference's rate.
    if (info.kind == Kind::kDecoded) break;
  }
  return pairs == FrameMap::kEndless ? std::nullopt : std::optional(std::min(pairs, kMaxFrames));
}

uint64_t VideoPair::history() const {
  constexpr uint64_t kLeadIn = 4;  // Scoring starts a few pairs before the first one that is wanted.
  uint64_t pairs = FrameMap::kEndless;
  for (const Side side : {Side::kReference, Side::kDistorted}) {
    if (const PipeBuffer* pipe = video(side).pipe())
      pairs = std::min({pairs, converted_count(pipe->history(), recipe(side)) - kLeadIn, TimeCheck::kDelay});
  }
  return pairs;
}

// A file that is paired with a pipe gets a window of the same duration as the pipe's.
uint64_t VideoPair::window(Side side) const {
  uint64_t frames = FrameMap::kEndless;
  for (const Side piped_side : {Side::kReference, Side::kDistorted}) {
    const PipeBuffer* pipe = video(piped_side).pipe();
    if (pipe == nullptr) continue;
    constexpr double kMostRateRatio = 8;
    const double ratio =
        frame_rate(side) && frame_rate(piped_side)
            ? std::clamp(*frame_rate(side) / *frame_rate(piped_side), 1 / kMostRateRatio, kMostRateRatio)
            : 1;
    frames = std::min<uint64_t>(
        frames,
        std::llround(ratio * static_cast<double>(converted_count(pipe->window(), recipe(piped_side)))));
  }
  return frames;
}

}  // namespace lockstep::video
