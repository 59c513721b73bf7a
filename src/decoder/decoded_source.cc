#include "decoder/decoded_source.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "decoder/frames.h"
#include "decoder/nvdec.h"
#include "decoder/reordering.h"
#include "decoder/stream_decoder.h"
#include "gpu/device.h"

namespace lockstep::decoder {
namespace {

using input::Voice;

// Times count from the first frame that is shown.
struct PacketIndex {
  std::vector<int64_t> frames;  // sorted
  std::vector<int64_t> keys;
  bool exact = true;  // each packet is one frame, and its time tells which
};

PacketIndex read_index(std::unique_ptr<input::ByteSource> bytes, int64_t origin) {
  PacketIndex index;
  Demuxer demuxer(std::move(bytes));
  index.exact = demuxer.timed();
  ReorderingCheck reordering(*demuxer.stream().codecpar);
  int64_t last_dts = AV_NOPTS_VALUE;
  while (const AVPacket* packet = demuxer.read()) {
    reordering.add(*packet);
    index.exact &= packet->pts != AV_NOPTS_VALUE && demuxer.damage().empty() &&
                   (packet->dts == AV_NOPTS_VALUE || packet->dts > last_dts);
    last_dts = std::max(last_dts, packet->dts);
    const int64_t time = demuxer.timed() ? time_of(*packet) : std::ssize(index.frames);
    // Without presentation times, the first frame's is merely that of a later packet.
    if (time == AV_NOPTS_VALUE || (packet->flags & AV_PKT_FLAG_DISCARD) != 0 ||
        (packet->pts != AV_NOPTS_VALUE && time < origin)) {
      continue;
    }
    index.frames.push_back(time - origin);
    if ((packet->flags & AV_PKT_FLAG_KEY) != 0) index.keys.push_back(time - origin);
  }
  index.exact &= !reordering.times_hide_order();
  std::ranges::sort(index.frames);
  std::ranges::sort(index.keys);
  index.exact &= !index.frames.empty() && index.frames.front() == 0 &&
                 std::ranges::adjacent_find(index.frames) == index.frames.end();
  return index;
}

class DecodedSource final : public input::Source {
 public:
  DecodedSource(std::unique_ptr<input::ByteSource> bytes, const input::DecoderSettings& settings)
      : settings_(settings),
        start_(bytes->fork()),
        info_{.path = bytes->path(), .kind = input::Kind::kDecoded} {
    stream_ = std::make_unique<StreamDecoder>(std::move(bytes), settings.threads, std::nullopt);
    coming_ = stream_->next();
    if (!coming_->frame) {
      fail("\"{}\" has no frames that can be decoded{}{}", info_.path,
           coming_->damage.empty() ? "" : fmt::format(" ({})", coming_->damage),
           start_ ? "" : "; an MP4 whose index is at its end cannot come through a pipe");
    }
    origin_ = coming_->time;
    describe(*coming_->frame);
    if (const uint64_t lost = stream_->leading_packets(); lost > 0) {
      remark(&Voice::warn,
             fmt::format("\"{}\" starts with {} frames before its first key frame, which are left out",
                         info_.path, lost));
    }
    if (!upright_->filters().empty()) {
      const std::string& filters = upright_->filters();
      remark(&Voice::announce, fmt::format("\"{}\" is shown as its tags say: {}", info_.path,
                                           filters.substr(0, filters.size() - 1)));
    }
  }

  const input::SourceInfo& info() const override { return info_; }

  void start(const input::Destination& destination) override {
    if (!destination.decode_on_device) return;
    std::string obstacle = nvdec_obstacle(stream_->demuxer().stream().codecpar->codec_id, *coming_->frame);
    if (!start_) obstacle = "it cannot seek";
    if (!upright_->filters().empty()) obstacle = "it must be turned or cropped";
    if (settings_.allow_errors) obstacle = "--allow_decode_errors is given";
    if (obstacle.empty()) {
      move_to_device(destination.device->info().index);
    } else if (settings_.require_hardware) {
      remark(&Voice::announce, fmt::format("\"{}\" is decoded in software, since {}", info_.path, obstacle));
    }
  }

  std::optional<input::Frame> next(const Voice& voice) override {
    for (const auto& [sink, text] : std::exchange(remarks_, {})) (voice.*sink)(text);
    StreamDecoder::Output output = take();
    if (!output.damage.empty()) report(output.damage, voice);
    if (!output.frame) return std::nullopt;
    if (device_ && lacks_film_grain(*output.frame))
      fail("\"{}\", frame {}: film grain starts here, which the GPU does not add; give --hwdec off",
           info_.path, number_);
    if (info_.scan == input::Scan::kProgressive && is_interlaced(*output.frame) &&
        !std::exchange(interlacing_seen_, true)) {
      voice.warn(
          fmt::format("\"{}\" turns interlaced at frame {}; whole frames are scored", info_.path, number_));
    }
    return input::Frame{
        .time = output.time - origin_,
        .bitrate = stream_->bitrate(),
        .decoded = std::make_shared<Decoded>(Decoded{std::move(output.frame), number_++, upright_})};
  }

  uint64_t skip(uint64_t count, const Voice& /*voice*/) override {
    const uint64_t first = number_;
    seek(first + count);
    while (number_ < first + count && take().frame) ++number_;
    return number_ - first;
  }

  bool skips_by_seeking() override { return info_.scan != input::Scan::kInterlaced && index().exact; }

  const std::vector<int64_t>& packet_times() override { return index().frames; }

 private:
  void remark(WarningSink Voice::*sink, std::string text) { remarks_.emplace_back(sink, std::move(text)); }

  StreamDecoder::Output take() { return coming_ ? *std::exchange(coming_, std::nullopt) : stream_->next(); }

  const PacketIndex& index() {
    if (!index_) index_ = start_ ? read_index(start_->fork(), origin_) : PacketIndex{.exact = false};
    return *index_;
  }

  void describe(AVFrame& frame) {
    AVFormatContext& file = stream_->demuxer().file();
    AVStream& stream = stream_->demuxer().stream();
    upright_ = std::make_shared<Upright>(stream, frame);
    info_.codec = avcodec_get_name(stream.codecpar->codec_id);
    info_.format = upright_->apply(planar_format(frame));
    try {
      info_.format.check();
    } catch (const Error& error) {
      fail("\"{}\": {}", info_.path, error.what());
    }
    info_.scan = is_interlaced(frame) ? input::Scan::kInterlaced : input::Scan::kProgressive;
    info_.colour = colour_of(frame);
    info_.rgb = is_rgb(sample_format(frame));
    info_.seekable = start_ != nullptr;
    if (stream_->demuxer().timed()) info_.time_base = {stream.time_base.num, stream.time_base.den};
    if (const AVRational aspect = av_guess_sample_aspect_ratio(&file, &stream, &frame); aspect.num > 0)
      info_.sample_aspect = av_q2d(upright_->transposed() ? av_inv_q(aspect) : aspect);

    AVRational rate =
        stream.avg_frame_rate.num > 0 ? stream.avg_frame_rate : av_guess_frame_rate(&file, &stream, &frame);
    if (!info_.time_base) rate = stream_->coded_rate();
    if (rate.num > 0 && rate.den > 0) info_.frame_rate = av_q2d(rate);
    if (stream.nb_frames > 0) {
      info_.promised_frames = stream.nb_frames;
    } else if (file.duration > 0 && info_.frame_rate) {
      info_.promised_frames =
          std::llround(static_cast<double>(file.duration) / AV_TIME_BASE * *info_.frame_rate);
    }
  }

  // The first frame must come out as it did from the software decoder.
  void move_to_device(int device) {
    try {
      auto stream = std::make_unique<StreamDecoder>(start_->fork(), settings_.threads, device);
      StreamDecoder::Output first = stream->next();
      if (!first.frame || first.frame->hw_frames_ctx == nullptr)
        fail("{}", first.damage.empty() ? last_logged_error() : first.damage);
      if (lacks_film_grain(*first.frame)) fail("it has film grain");
      if (!same_samples(*first.frame, *coming_->frame))
        fail("its first frame differs from the software decoder's");
      first.damage = coming_->damage;
      coming_ = std::move(first);
      stream_ = std::move(stream);
      device_ = device;
      remark(&Voice::announce,
             fmt::format("\"{}\" is decoded on the GPU, which does not report damage inside a picture; "
                         "--hwdec off does",
                         info_.path));
    } catch (const Error& error) {
      const std::string problem =
          fmt::format("\"{}\" cannot be decoded on the GPU: {}", info_.path, error.what());
      if (settings_.require_hardware) fail(std::errc::not_supported, "{}; give --hwdec off", problem);
      remark(&Voice::announce, problem + "; it is decoded in software");
    }
  }

  // Gets to that frame if a key frame allows it. The frame's time proves the place; else all starts again.
  void seek(uint64_t goal) {
    constexpr uint64_t kWorthAnIndex = 16;
    if (goal < number_ + kWorthAnIndex || !skips_by_seeking()) return;
    const std::vector<int64_t>& frames = index().frames;
    goal = std::min<uint64_t>(goal, frames.size() - 1);
    const auto key = std::ranges::upper_bound(index().keys, frames[goal]);
    if (key == index().keys.begin() || number_ >= goal || *std::prev(key) <= frames[number_]) return;

    // Containers seek by decoding or by presentation time, so the key frame before may be needed.
    for (auto tried = key; tried != index().keys.begin() && key - tried < 2;) {
      if (!stream_->seek(*--tried + origin_)) break;
      do coming_ = stream_->next();
      while (coming_->frame && coming_->time - origin_ < frames[goal]);
      if (coming_->frame && coming_->time - origin_ == frames[goal] && coming_->damage.empty()) {
        number_ = goal;
        return;
      }
    }
    coming_.reset();
    stream_ = std::make_unique<StreamDecoder>(start_->fork(), settings_.threads, device_);
    number_ = 0;
  }

  void report(const std::string& damage, const Voice& voice) {
    constexpr uint64_t kMostListed = 1000;
    const std::string problem =
        fmt::format("\"{}\", frame {}: damaged or cut short: {}", info_.path, number_, damage);
    if (!settings_.allow_errors)
      fail("{}. Get a sound copy, or score it as it is with --allow_decode_errors", problem);
    if (++damaged_frames_ <= kMostListed) voice.warn(problem);
    if (damaged_frames_ == kMostListed)
      voice.warn(fmt::format("further damaged frames of \"{}\" are not listed", info_.path));
  }

  input::DecoderSettings settings_;
  std::unique_ptr<input::ByteSource> start_;  // null for a pipe
  input::SourceInfo info_;
  std::shared_ptr<const Upright> upright_;
  int64_t origin_ = 0;
  std::optional<PacketIndex> index_;

  std::optional<int> device_;
  std::unique_ptr<StreamDecoder> stream_;
  std::optional<StreamDecoder::Output> coming_;
  uint64_t number_ = 0;
  uint64_t damaged_frames_ = 0;
  bool interlacing_seen_ = false;
  std::vector<std::pair<WarningSink Voice::*, std::string>> remarks_;  // for the next frame
};

}  // namespace

std::unique_ptr<input::Source> open_decoded(std::unique_ptr<input::ByteSource> bytes,
                                            const input::DecoderSettings& settings) {
  return std::make_unique<DecodedSource>(std::move(bytes), settings);
}

}  // namespace lockstep::decoder
