#include "video/read/video.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"

namespace lockstep::video {

Video::Video(std::unique_ptr<Source> source, Source::Opener reopen)
    : info_(source->info()), unread_(std::move(source)), reopen_(unread_->opener()) {
  if (!reopen_) reopen_ = std::move(reopen);
}

void Video::buffer() {
  if (!info_.seekable && !pipe_) pipe_ = std::make_shared<PipeBuffer>(std::move(unread_));
}

Source& Video::unread_source() {
  if (!unread_ && !reopen_) fail("\"{}\" can be read only once", info_.path);
  if (!unread_) unread_ = reopen_();
  return *unread_;
}

std::unique_ptr<Source> Video::open() {
  if (pipe_) return pipe_->open();
  unread_source();
  return std::move(unread_);
}

bool Video::skips_by_seeking() {
  if (!skips_by_seeking_) skips_by_seeking_ = info_.seekable && unread_source().skips_by_seeking();
  return *skips_by_seeking_;
}

const std::vector<int64_t>& Video::packet_times() {
  if (!packet_times_)
    packet_times_ = info_.seekable ? unread_source().packet_times() : std::vector<int64_t>();
  return *packet_times_;
}

std::optional<uint64_t> Video::frames_before(double seconds) {
  if (info_.seekable && info_.time_base && info_.kind == Kind::kDecoded) {
    const auto is_before = [&](int64_t ticks) { return info_.seconds(ticks) < seconds - kTimeRounding; };
    return std::ranges::count_if(packet_times(), is_before);
  }
  if (!info_.frame_rate) return std::nullopt;
  return std::clamp(std::ceil((seconds - kTimeRounding) * *info_.frame_rate), 0.0,
                    static_cast<double>(kMaxFrames));
}

}  // namespace lockstep::video
