#include "video/pair/inputs.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/fail.h"
#include "video/match/messages.h"
#include "video/read/messages.h"
#include "video/read/raw_source.h"

namespace lockstep::video {

Inputs::Inputs(InputSettings settings, std::vector<Video> videos, std::vector<WarningSink> sinks,
               unsigned threads)
    : settings_(std::move(settings)),
      videos_(std::move(videos)),
      sinks_(std::move(sinks)),
      threads_(threads) {
  if (!settings_.as_is || settings_.pairing == Pairing::kTime) std::ranges::for_each(videos_, &Video::buffer);
  for (size_t i = 0; i < renditions(); ++i) {
    std::ranges::for_each(reference().diagnostics, sinks_.at(i));
    std::ranges::for_each(distorted(i).diagnostics, sinks_[i]);
    check_raw_size(i, /*of_reference=*/true);
    check_raw_size(i, /*of_reference=*/false);
  }
}

WarningSink Inputs::sink_of_all(std::vector<size_t> renditions) const {
  return [this, renditions = std::move(renditions)](const Diagnostic& diagnostic) {
    for (const size_t rendition : renditions) sink(rendition)(diagnostic);
  };
}

void Inputs::catch_up_pipes() {
  for (bool behind = true; behind;) {
    behind = false;
    for (const Video& video : videos_) behind |= video.pipe() != nullptr && video.pipe()->discard_one();
  }
}

uint64_t Inputs::frames_in(const Length& length, Video& video, Deinterlacing deinterlacing,
                           std::string_view flag, uint64_t after) {
  if (!length.seconds) return length.frames;
  const double yield = frame_yield(deinterlacing);
  const uint64_t first = stored_frame(after, deinterlacing);
  const std::vector<int64_t>& times = video.packet_times();
  const std::optional<double> start = first < times.size() && video.info().time_base
                                          ? video.info().seconds(times[first])
                                          : static_cast<double>(first) / video.info().frame_rate.value_or(1);
  const std::optional<uint64_t> end = video.frames_before(start.value_or(0) + *length.seconds);
  if (!end) fail(kNoTimes, flag, video.info().path);
  return std::llround(static_cast<double>(*end - std::min(*end, first)) * yield);
}

// Bytes beyond the last whole frame mean a truncated file or wrong flags. The run goes on only if it may stop
// before reaching them, and something else confirms the flags.
void Inputs::check_raw_size(size_t rendition, bool of_reference) {
  const SourceInfo& info = (of_reference ? reference() : distorted(rendition)).info();
  const SourceInfo& other = (of_reference ? distorted(rendition) : reference()).info();
  if (info.extra_bytes == 0) return;
  const auto after_skip = [&](uint64_t frames, bool in_reference) {
    return frames - std::min<uint64_t>(
                        frames, (in_reference ? settings_.skip_reference : settings_.skip_distorted).frames);
  };
  const uint64_t whole = after_skip(info.most_frames.value_or(0), of_reference);
  const uint64_t other_frames = other.most_frames.value_or(0) + (other.extra_bytes > 0 ? 1 : 0);
  const bool limit_stops = settings_.limit.frames > 0 && settings_.limit.frames <= whole;
  const bool other_may_stop = after_skip(other_frames, !of_reference) <= whole;
  const bool flags_are_right =
      settings_.as_is || info.format_confirmed || (other.kind != Kind::kRaw && other.format == info.format);
  if (whole == 0 || !(limit_stops || other_may_stop) || !flags_are_right) fail_for_raw_size(info);
  sinks_[rendition](diagnose(kPartialLastFrame, info.path, *info.most_frames, info.extra_bytes));
}

void release_before(Video& video, uint64_t frame, Deinterlacing deinterlacing, bool keep_history) {
  // A deinterlacer starts this many frames before the first one that is wanted.
  constexpr uint64_t kFilterReach = 16;
  PipeBuffer* pipe = video.pipe();
  if (pipe == nullptr) return;
  const uint64_t stored = stored_frame(frame, deinterlacing);
  const uint64_t kept =
      (keep_history ? pipe->history() : 0) + (deinterlacing != Deinterlacing::kNone ? kFilterReach : 0);
  pipe->release_before(stored - std::min(stored, kept));
}

}  // namespace lockstep::video
