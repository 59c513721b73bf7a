#include "video/ffmpeg/demuxer.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "video/read/messages.h"

namespace lockstep::ffmpeg {

video::Parts fork(const video::Parts& parts) {
  video::Parts copies;
  for (const auto& part : parts) {
    if (!copies.emplace_back(part->fork())) return {};
  }
  return copies;
}

Demuxer::Demuxer(video::Parts parts, const video::DecoderSettings& settings)
    : settings_(settings),
      path_(parts.front()->path()),
      parts_(std::move(parts)),
      first_(std::move(parts_.front()), settings, /*describe=*/true),
      bitstream_(*stream().codecpar) {}

Packet Demuxer::read_across_parts() {
  Packet packet = current().read();
  while (!packet.data && next_part_ < parts_.size()) {
    const std::string segment = parts_[next_part_]->segment_at(0)->path;
    later_ = std::make_unique<Container>(std::move(parts_[next_part_++]), settings_, /*describe=*/false);
    const AVCodecParameters& parameters = *later_->stream().codecpar;
    if (parameters.codec_id != stream().codecpar->codec_id ||
        later_->is_format("mpegts") != first_.is_format("mpegts"))
      fail(video::kCodecChanges, path_, segment);
    last_time_.reset();
    shift_.reset();

    const Damage at_end = std::move(packet.damage);
    packet = later_->read();
    if (at_end) packet.damage = at_end;
    if (!packet.data && !packet.damage) packet.damage = {"it has no frames", later_->segment_at(0)};
    if (packet.data && parameters.extradata_size > 0) {
      std::copy_n(parameters.extradata, parameters.extradata_size,
                  allocated(av_packet_new_side_data(packet.data.get(), AV_PKT_DATA_NEW_EXTRADATA,
                                                    parameters.extradata_size)));
    }
  }
  return packet;
}

Packet Demuxer::read() {
  Packet packet = read_across_parts();
  if (!packet.data) return {nullptr, packet.damage ? packet.damage : check_end()};
  AVPacket& data = *packet.data;
  unwrap(data.dts);
  unwrap(data.pts);
  if (parts_.size() > 1) join_times(data);
  if (time_of(data) != AV_NOPTS_VALUE) {
    earliest_ = std::min(earliest_, time_of(data));
    latest_ = std::max(latest_, time_of(data));
    if (data.duration > 0) last_duration_ = data.duration;
  }

  const std::string segment = current().segment_at(data.pos);
  if (data.pos >= 0 || !timed()) {
    if (!segment.empty() && (segments_.empty() || segments_.rbegin()->second != segment))
      segments_.emplace(timed() ? time_of(data) : packets_, segment);
  }
  ++packets_;

  size_t size = 0;
  if (const uint8_t* extradata = av_packet_get_side_data(&data, AV_PKT_DATA_NEW_EXTRADATA, &size))
    bitstream_.configure({extradata, size});
  if (!packet.damage) packet.damage = {std::string(bitstream_.find_hole(data)), data.pos >= 0 ? segment : ""};
  bitstream_.mute_malformed_sei(data);
  return packet;
}

Damage Demuxer::check_end() const {
  if (settings_.absent_end.path.empty() || latest_ < earliest_) return {};
  const double seconds =
      static_cast<double>(latest_ - earliest_ + last_duration_) * av_q2d(stream().time_base);
  if (seconds >= settings_.absent_end.least_seconds) return {};
  return {fmt::format(R"(it ends early, and the segment "{}" is missing)", settings_.absent_end.path),
          segment_at(INT64_MAX)};
}

// FFmpeg corrects only the first wrap-around of a clock, so this corrects the later ones.
void Demuxer::unwrap(int64_t& time) {
  constexpr int kEndless = 62;
  const int bits = current().stream().pts_wrap_bits;
  if (time == AV_NOPTS_VALUE || bits >= kEndless || bits < 1) return;
  if (last_time_) time = *last_time_ + av_compare_mod(time, *last_time_, uint64_t{1} << bits);
  last_time_ = time;
}

// Each part has a clock of its own, and starts where the one before has ended.
void Demuxer::join_times(AVPacket& packet) {
  av_packet_rescale_ts(&packet, current().stream().time_base, stream().time_base);
  if (time_of(packet) == AV_NOPTS_VALUE) return;
  if (!shift_) shift_ = latest_ == INT64_MIN ? 0 : latest_ + last_duration_ - time_of(packet);
  if (packet.pts != AV_NOPTS_VALUE) packet.pts += *shift_;
  if (packet.dts != AV_NOPTS_VALUE) packet.dts += *shift_;
}

std::string Demuxer::segment_at(int64_t time) const {
  const auto after = segments_.upper_bound(time);
  return segments_.empty() ? "" : std::prev(after, after == segments_.begin() ? 0 : 1)->second;
}

bool Demuxer::seek(int64_t time) {
  last_time_ = time;
  return first_.seek(time);
}

}  // namespace lockstep::ffmpeg
