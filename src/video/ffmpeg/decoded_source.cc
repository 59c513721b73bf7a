#include "video/ffmpeg/decoded_source.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "gpu/device.h"
#include "video/ffmpeg/frames.h"
#include "video/ffmpeg/nvdec.h"
#include "video/ffmpeg/packet_index.h"
#include "video/ffmpeg/stream_decoder.h"
#include "video/read/messages.h"

namespace lockstep::ffmpeg {
namespace {

class DecodedSource final : public video::Source {
 public:
  DecodedSource(video::Parts parts, const video::DecoderSettings& settings)
      : settings_(settings),
        start_(fork(parts)),
        info_{.path = parts.front()->path(), .kind = video::Kind::kDecoded} {
    stream_ = std::make_unique<StreamDecoder>(std::move(parts), settings, std::nullopt);
    coming_ = stream_->next();
    if (!coming_->frame) {
      fail(
          video::kNothingDecoded, info_.path,
          fmt::format("{}{}", coming_->damage ? fmt::format(" ({})", coming_->damage.describe()) : "",
                      start_.empty() ? "; an MP4 whose index is at its end cannot come through a pipe" : ""));
    }
    origin_ = coming_->time;
    describe(*coming_->frame);
    remark_on_start();
  }

  const video::SourceInfo& info() const override { return info_; }

  void start(const video::Destination& destination) override {
    if (!destination.decode_on_device) return;
    const LogScope scope;
    std::string obstacle = nvdec_obstacle(stream_->demuxer().stream().codecpar->codec_id, *coming_->frame);
    if (start_.empty()) obstacle = "it cannot seek";
    if (!upright_->filters().empty()) obstacle = "it must be turned or cropped";
    if (start_.size() > 1) obstacle = "it has several parts";
    if (settings_.allow_errors) obstacle = "--allow_decode_errors is given";
    if (obstacle.empty()) {
      move_to_device(destination.device->info().index);
    } else if (settings_.require_hardware) {
      remarks_.push_back(diagnose(video::kDecodedInSoftware, info_.path, obstacle));
    }
  }

  std::optional<video::Frame> next(const WarningSink& report) override {
    for (const Diagnostic& remark : std::exchange(remarks_, {})) report(remark);
    StreamDecoder::Output output = take();
    if (sought_ && !is_due(output)) output = take_from_start();
    if (const Damage inherited = std::exchange(skipped_damage_, {});
        inherited && !output.damage && output.frame && !starts_afresh(*output.frame))
      output.damage = {
          fmt::format("it is predicted from a damaged frame that was skipped ({})", inherited.cause),
          inherited.segment};
    if (output.damage) report_damage(output.damage, report);
    if (!output.frame) return std::nullopt;
    if (device_ && !settings_.no_film_grain && lacks_film_grain(*output.frame))
      fail(video::kFilmGrainOnGpu, info_.path, number_);
    if (info_.scan == video::Scan::kProgressive && is_interlaced(*output.frame) &&
        !std::exchange(interlacing_seen_, true))
      report(diagnose(video::kTurnsInterlaced, info_.path, number_));
    return video::Frame{
        .time = output.time - origin_,
        .bitrate = stream_->bitrate(),
        .decoded = std::make_shared<Decoded>(Decoded{std::move(output.frame), number_++, upright_})};
  }

  uint64_t skip(uint64_t count, const WarningSink& /*report*/) override {
    const uint64_t first = number_;
    seek(first + count);
    while (number_ < first + count) {
      StreamDecoder::Output output = take();
      if (sought_ && !is_due(output)) output = take_from_start();
      if (!pass_over(output)) break;
      ++number_;
    }
    return number_ - first;
  }

  bool skips_by_seeking() override { return info_.scan != video::Scan::kInterlaced && index().exact; }

  std::vector<int64_t> packet_times() override { return index().frames; }

  double bitrate() override { return index().totals.bitrate(stream_->demuxer(), stream_->coded_rate()); }

 private:
  static bool starts_afresh(const AVFrame& frame) {
    return is_key_frame(frame) && frame.pict_type == AV_PICTURE_TYPE_I;
  }

  StreamDecoder::Output take() {
    const LogScope scope;
    return coming_ ? *std::exchange(coming_, std::nullopt) : stream_->next();
  }

  // Damage in a frame that is skipped spreads to those that follow, up to the next key frame.
  bool pass_over(const StreamDecoder::Output& output) {
    if (output.damage || (output.frame && starts_afresh(*output.frame))) skipped_damage_ = output.damage;
    return output.frame != nullptr;
  }

  const PacketIndex& index() {
    if (index_ != nullptr) return *index_;
    video::SharedIndex& shared = *settings_.shared_index;
    const std::scoped_lock lock(shared.mutex);
    if (!shared.index && !start_.empty()) {
      const LogScope scope;
      Demuxer demuxer(fork(start_), settings_);
      shared.index = std::make_shared<const PacketIndex>(read_index(demuxer, origin_));
    }
    if (!shared.index) shared.index = std::make_shared<const PacketIndex>();
    index_ = static_cast<const PacketIndex*>(shared.index.get());
    return *index_;
  }

  void remark_on_start() {
    const Container& container = stream_->demuxer().first();
    if (container.video_streams() > 1 && !settings_.stream) {
      remarks_.push_back(diagnose(video::kStreamChosen, info_.path, container.video_streams(), info_.stream,
                                  info_.format.width, info_.format.height, settings_.stream_flag));
    }
    if (const uint64_t lost = stream_->leading_packets(); lost > 0)
      remarks_.push_back(diagnose(video::kLeadingFrames, info_.path, lost));
    if (const std::string& filters = upright_->filters(); !filters.empty())
      remarks_.push_back(diagnose(video::kTurnedUpright, info_.path, filters.substr(0, filters.size() - 1)));
    if (stream_->has_film_grain()) {
      remarks_.push_back(settings_.no_film_grain ? diagnose(video::kFilmGrainLeftOut, info_.path)
                                                 : diagnose(video::kFilmGrain, info_.path));
    }
  }

  void describe(AVFrame& frame) {
    AVFormatContext& file = stream_->demuxer().first().file();
    AVStream& stream = stream_->demuxer().stream();
    upright_ = std::make_shared<Upright>(stream, frame);
    info_.codec = avcodec_get_name(stream.codecpar->codec_id);
    info_.stream = stream_->demuxer().first().stream_number();
    info_.format = upright_->apply(planar_format(frame));
    try {
      info_.format.check();
    } catch (const Error& error) {
      fail("\"{}\": {}", info_.path, error.what());
    }
    info_.scan = is_interlaced(frame) ? video::Scan::kInterlaced : video::Scan::kProgressive;
    info_.colour = colour_of(frame);
    info_.rgb = is_rgb(sample_format(frame));
    info_.seekable = !start_.empty();
    if (stream_->demuxer().timed()) info_.time_base = {stream.time_base.num, stream.time_base.den};
    if (const AVRational aspect = av_guess_sample_aspect_ratio(&file, &stream, &frame); aspect.num > 0)
      info_.sample_aspect = av_q2d(upright_->transposed() ? av_inv_q(aspect) : aspect);

    AVRational rate =
        stream.avg_frame_rate.num > 0 ? stream.avg_frame_rate : av_guess_frame_rate(&file, &stream, &frame);
    if (!info_.time_base) rate = stream_->coded_rate();
    if (rate.num > 0 && rate.den > 0) info_.frame_rate = av_q2d(rate);
    if (start_.size() > 1) {
      if (stream_->demuxer().first().holds_images()) info_.promised_frames = start_.size();
    } else if (stream.nb_frames > 0) {
      info_.promised_frames = stream.nb_frames;
    } else if (file.duration > 0 && info_.frame_rate) {
      info_.promised_frames =
          std::llround(static_cast<double>(file.duration) / AV_TIME_BASE * *info_.frame_rate);
    }
  }

  // The first frame must come out as it did from the software decoder.
  void move_to_device(int device) {
    try {
      auto stream = std::make_unique<StreamDecoder>(fork(start_), settings_, device);
      StreamDecoder::Output first = stream->next();
      if (!first.frame || first.frame->hw_frames_ctx == nullptr)
        fail("{}", first.damage ? first.damage.cause : last_logged_error());
      if (!settings_.no_film_grain && lacks_film_grain(*first.frame)) fail("it has film grain");
      if (!same_samples(*first.frame, *coming_->frame))
        fail("its first frame differs from the software decoder's");
      first.damage = coming_->damage;
      coming_ = std::move(first);
      stream_ = std::move(stream);
      device_ = device;
      remarks_.push_back(diagnose(video::kDecodedOnGpu, info_.path));
    } catch (const Error& error) {
      if (settings_.require_hardware) fail(video::kGpuCannotDecode, info_.path, error.what());
      remarks_.push_back(diagnose(video::kDecodedInSoftware, info_.path, error.what()));
    }
  }

  // Gets to that frame if an exact entry allows it. The frame's time proves the place; else all starts again.
  void seek(uint64_t goal) {
    constexpr uint64_t kWorthAnIndex = 16;
    if (goal < number_ + kWorthAnIndex || !skips_by_seeking()) return;
    const LogScope scope;
    const std::vector<int64_t>& frames = index().frames;
    goal = std::min<uint64_t>(goal, frames.size() - 1);
    const auto key = std::ranges::upper_bound(index().entries, frames[goal]);
    if (key == index().entries.begin() || number_ >= goal || *std::prev(key) <= frames[number_]) return;

    // Containers seek by decoding or by presentation time, so the key frame before may be needed.
    for (auto tried = key; tried != index().entries.begin() && key - tried < 2;) {
      if (!stream_->seek(*--tried + origin_)) break;
      skipped_damage_ = {};
      for (coming_ = stream_->next(); coming_->frame && coming_->time - origin_ < frames[goal];
           coming_ = stream_->next())
        pass_over(*coming_);
      if (coming_->frame && coming_->time - origin_ == frames[goal] && !coming_->damage && !skipped_damage_) {
        number_ = goal;
        sought_ = true;
        return;
      }
    }
    restart();
    number_ = 0;
  }

  void restart() {
    const LogScope scope;
    coming_.reset();
    stream_ = std::make_unique<StreamDecoder>(fork(start_), settings_, device_);
    skipped_damage_ = {};
    sought_ = false;
  }

  // After a seek into an open GOP, FFmpeg's H.264 decoder may drop a frame that a whole decode gives.
  bool is_due(const StreamDecoder::Output& output) {
    const std::vector<int64_t>& frames = index().frames;
    return number_ >= frames.size() || output.damage ||
           (output.frame && output.time - origin_ == frames[number_]);
  }

  StreamDecoder::Output take_from_start() {
    restart();
    for (uint64_t passed = 0; passed < number_ && pass_over(take());) ++passed;
    return take();
  }

  void report_damage(const Damage& damage, const WarningSink& report) {
    constexpr uint64_t kMostListed = 1000;
    if (!settings_.allow_errors) fail(video::kDamagedFrame, info_.path, number_, damage.describe());
    if (++damaged_frames_ <= kMostListed)
      report(diagnose(video::kDamageAllowed, info_.path, number_, damage.describe()));
    if (damaged_frames_ == kMostListed) report(diagnose(video::kMoreDamageAllowed, info_.path));
  }

  video::DecoderSettings settings_;
  video::Parts start_;  // empty for a pipe
  video::SourceInfo info_;
  std::shared_ptr<const Upright> upright_;
  int64_t origin_ = 0;
  const PacketIndex* index_ = nullptr;  // The settings keep it alive.

  std::optional<int> device_;
  std::unique_ptr<StreamDecoder> stream_;
  std::optional<StreamDecoder::Output> coming_;
  uint64_t number_ = 0;
  uint64_t damaged_frames_ = 0;
  bool sought_ = false;  // so the index says which frames must come
  bool interlacing_seen_ = false;
  Damage skipped_damage_;
  std::vector<Diagnostic> remarks_;  // for the next frame
};

}  // namespace

std::unique_ptr<video::Source> open_decoded(video::Parts parts, const video::DecoderSettings& settings) {
  capture_log();
  const LogScope scope;
  return std::make_unique<DecodedSource>(std::move(parts), settings);
}

}  // namespace lockstep::ffmpeg
