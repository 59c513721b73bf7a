#include "video/match/coverage.h"

#include "video/match/defects.h"
#include "video/match/time_check.h"

namespace lockstep::video {
namespace {

// Collects into spans the frames in [first, end) for which `listed` is true.
template <class Listed>
std::vector<FrameSpan> spans_of(const Excerpt& video, int64_t first, int64_t end, Listed listed) {
  const Index& index = video.index;
  const double period = index.period();
  std::vector<FrameSpan> spans;
  for (int64_t frame = first; frame < end; ++frame) {
    if (!listed(frame)) continue;
    FrameSpan span{video.first + frame, 1};
    if (period > 0) {
      span.start = index.seconds(frame);
      span.end = index.contains(frame + 1) ? index.seconds(frame + 1) : index.seconds(frame) + period;
    }
    extend(spans, span);
  }
  return spans;
}

// Frames in the last quarter of an excerpt have too few frames after them to be judged, unless the video ends
// there.
bool is_certain(const Excerpt& video, int64_t frame) {
  return video.reaches_end || frame < video.index.size() * 3 / 4;
}

// The certain pairs never end inside a freeze, since only its end shows whether it was a stall that delays
// the later frames.
int64_t end_of_certain_pairs(const Excerpt& reference, const Excerpt& distorted, const Alignment& alignment) {
  int64_t end = 0;
  for (int64_t i = 0; i < distorted.index.size(); ++i) {
    const int64_t frame = alignment.frames[i];
    if (frame < 0) continue;
    if (!is_certain(distorted, i) || !is_certain(reference, frame)) break;
    const int64_t step = i > 0 && alignment.frames[i - 1] >= 0 ? frame - alignment.frames[i - 1] : 1;
    if (!is_suspect(mark_luma(Fit::of(reference.index.step(frame, step), distorted.index.step(i)))))
      end = i + 1;
  }
  return end;
}

}  // namespace

Coverage cover(const Excerpt& reference, const Excerpt& distorted, const Alignment& alignment, bool anchored,
               uint64_t most_pairs) {
  const std::vector<int64_t>& frames = alignment.frames;
  const int64_t first = anchored ? 1 : 0;
  // Where one video ends well before the other's excerpt does, nothing that follows can change its pairs.
  const int64_t last_reference = std::ranges::max(frames);
  const auto last_distorted =
      std::ranges::find_if(frames.rbegin(), frames.rend(), [](int64_t frame) { return frame >= 0; });
  const bool all_distorted =
      distorted.reaches_end && frames.back() >= 0 && is_certain(reference, last_reference);
  const bool all_reference = reference.reaches_end &&
                             last_reference + alignment.stride >= reference.index.size() &&
                             is_certain(distorted, frames.rend() - last_distorted);
  Coverage coverage{.final =
                        (reference.reaches_end && distorted.reaches_end) || all_distorted || all_reference};
  int64_t end =
      coverage.final ? distorted.index.size() : end_of_certain_pairs(reference, distorted, alignment);

  int64_t reference_end = first;
  bool limited = false;
  for (int64_t i = first; i < end && !limited; ++i) {
    if (frames[i] < 0) continue;
    coverage.pairs.append(FramePair{reference.first + frames[i], distorted.first + i});
    reference_end = frames[i] + 1;
    limited = coverage.pairs.size() == most_pairs;
    if (limited) end = i + 1;
  }
  if (coverage.final && !limited) reference_end = reference.index.size();
  coverage.final |= limited;

  const std::vector<bool> missing = missing_frames(reference.index, alignment);
  coverage.missing = spans_of(reference, first, reference_end, [&](int64_t frame) { return missing[frame]; });
  coverage.left_out = spans_of(distorted, first, end, [&](int64_t frame) { return frames[frame] < 0; });
  return coverage;
}

bool passes_check(const Index& reference, const Index& distorted, const Alignment& alignment) {
  TimeCheck check;
  for (int64_t i = 0; i < distorted.size() && !check.doubts(); ++i) {
    if (alignment.frames[i] >= 0)
      check.add(reference[alignment.frames[i]].thumbnail(), distorted[i].thumbnail());
  }
  return alignment.related && !check.doubts();
}

bool fits_closely(const Index& reference, const Index& distorted, const Alignment& alignment) {
  // More than three quarters of the pairs must be closer than this.
  constexpr double kClose = 0.01;
  int64_t pairs = 0;
  int64_t close = 0;
  for (int64_t i = 0; i < distorted.size(); ++i) {
    if (alignment.frames[i] < 0) continue;
    ++pairs;
    if (distance(reference[alignment.frames[i]], distorted[i]) < kClose) ++close;
  }
  return alignment.related && 4 * close > 3 * pairs;
}

std::optional<int64_t> last_proof(const Index& reference, const Index& distorted,
                                  const Alignment& alignment) {
  TimeCheck check;
  int64_t end = 0;
  for (; end < distorted.size() && alignment.frames[end] >= 0; ++end)
    check.add(reference[alignment.frames[end]].thumbnail(), distorted[end].thumbnail());
  const std::optional<uint64_t> since = check.pairs_since_proof();
  return since ? std::optional(end - static_cast<int64_t>(*since)) : std::nullopt;
}

uint64_t allowed_missing(uint64_t frames, double period) {
  constexpr double kUsualPeriod = 1.0 / 25;
  // This fraction of a frame allows for a period that was rounded to a millisecond.
  constexpr double kRounding = 0.25;
  const auto half_second = static_cast<uint64_t>(0.5 / (period > 0 ? period : kUsualPeriod) + kRounding);
  // Half a second or one percent may be missing, whichever is more, but never over a quarter of the video.
  return std::min(std::max(half_second, frames / 100), frames / 4);
}

}  // namespace lockstep::video
