#include "decoder/playlist.h"

#include <string_view>
#include <utility>

#include "core/fail.h"
#include "decoder/complaints.h"

namespace lockstep::decoder {
namespace {

constexpr int kHopelessMisses = 1000;

}  // namespace

void PlaylistWatch::attach(AVFormatContext& file) {
  take_missed_segments();  // of another file
  file.interrupt_callback = {should_give_up, this};
}

int PlaylistWatch::should_give_up(void* self) {
  auto& watch = *static_cast<PlaylistWatch*>(self);
  watch.note_misses();
  return watch.misses_in_a_row_ >= kHopelessMisses ? 1 : 0;
}

void PlaylistWatch::check_opened(const AVFormatContext* file, const std::string& path) {
  const std::string_view format = file != nullptr ? file->iformat->name : "";
  const bool endless = (format == "hls" || format == "dash") && file->duration == AV_NOPTS_VALUE;
  if (!endless && should_give_up(this) == 0) return;
  fail(
      "\"{}\" is a live or unfinished playlist, or its segments are missing. A finished one ends in "
      "#EXT-X-ENDLIST, or has type=\"static\"",
      path);
}

void PlaylistWatch::note_misses() {
  const int misses = take_missed_segments();
  misses_in_a_row_ += misses;
  missed_ |= misses > 0;
}

bool PlaylistWatch::follows_missing_segment(const AVPacket& packet) {
  misses_in_a_row_ = 0;
  if (packet.dts == AV_NOPTS_VALUE) return false;
  const std::optional<int64_t> due = std::exchange(next_time_, packet.dts + packet.duration);
  return missed_ && due && packet.duration > 0 && packet.dts - *due >= packet.duration;
}

}  // namespace lockstep::decoder
