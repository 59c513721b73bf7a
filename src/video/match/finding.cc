#include "video/match/finding.h"

#include <fmt/format.h>

#include <cmath>

namespace lockstep::video {

std::string FrameSpan::describe() const {
  const std::string numbers =
      frames == 1 ? fmt::format("number {}", first) : fmt::format("{} to {}", first, first + frames - 1);
  return fmt::format("{} ({}{})", count_text(frames), numbers, start ? ", at " + time_text(*start) : "");
}

void extend(std::vector<FrameSpan>& spans, const FrameSpan& more) {
  if (more.frames == 0) return;
  if (spans.empty() || spans.back().first + spans.back().frames != more.first) {
    spans.push_back(more);
    return;
  }
  spans.back().frames += more.frames;
  spans.back().end = more.end;
}

std::string count_text(uint64_t frames) { return fmt::format("{} frame{}", frames, frames == 1 ? "" : "s"); }

std::string time_text(double seconds) {
  const int64_t milliseconds = std::llround(std::abs(seconds) * 1000);
  const int64_t minutes = milliseconds / 60000;
  return fmt::format(
      "{}{}:{:06.3f}", seconds < 0 ? "-" : "",
      minutes < 60 ? fmt::to_string(minutes) : fmt::format("{}:{:02}", minutes / 60, minutes % 60),
      static_cast<double>(milliseconds % 60000) / 1000);
}

}  // namespace lockstep::video
