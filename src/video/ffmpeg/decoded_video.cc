#include "video/ffmpeg/decoded_video.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "video/ffmpeg/coded_frames.h"
#include "video/read/messages.h"

namespace lockstep::ffmpeg {

DecodedVideo::DecodedVideo(video::Parts start, video::DecoderSettings settings, const std::string& path,
                           const StreamDecoder& decoder, const StreamDecoder::Output& first)
    : start_(std::move(start)),
      settings_(std::move(settings)),
      info_{.path = path, .kind = video::Kind::kDecoded},
      origin_(first.time) {
  if (!first.frame) {
    fail(video::kNothingDecoded, path,
         fmt::format("{}{}", first.damage ? fmt::format(" ({})", first.damage.describe()) : "",
                     start_.empty() ? "; an MP4 whose index is at its end cannot come through a pipe" : ""));
  }
  describe(decoder, *first.frame);
  diagnose_start(decoder);
  info_.hardware_obstacle = find_hardware_obstacle(decoder, *first.frame);
  info_.frames_in_decoder = decoder.frames_on_hardware();
  if (info_.hardware_obstacle.empty())
    first_ = {OwnedFrame(allocated(av_frame_clone(first.frame.get()))), first.time, first.damage};
}

void DecodedVideo::describe(const StreamDecoder& decoder, AVFrame& frame) {
  AVFormatContext& file = decoder.demuxer().first().file();
  AVStream& stream = decoder.demuxer().stream();
  upright_ = std::make_shared<Upright>(stream, frame);
  info_.codec = avcodec_get_name(stream.codecpar->codec_id);
  info_.stream = decoder.demuxer().first().stream_number();
  info_.format = upright_->apply(planar_format(frame));
  try {
    info_.format.check();
  } catch (const Error& error) {
    fail("\"{}\": {}", info_.path, error.what());
  }
  info_.scan = is_interlaced(frame) ? video::Scan::kInterlaced : video::Scan::kProgressive;
  info_.colour = colour_of(frame);
  info_.rgb = is_rgb(sample_format(frame));
  info_.palette = has_palette(sample_format(frame));
  info_.seekable = !start_.empty();
  if (decoder.demuxer().timed()) info_.time_base = {stream.time_base.num, stream.time_base.den};
  if (const AVRational aspect = av_guess_sample_aspect_ratio(&file, &stream, &frame); aspect.num > 0)
    info_.sample_aspect = av_q2d(upright_->transposed() ? av_inv_q(aspect) : aspect);

  AVRational rate =
      stream.avg_frame_rate.num > 0 ? stream.avg_frame_rate : av_guess_frame_rate(&file, &stream, &frame);
  if (!info_.time_base) rate = decoder.coded_rate();
  if (rate.num > 0 && rate.den > 0) info_.frame_rate = av_q2d(rate);
  if (start_.size() > 1) {
    if (decoder.demuxer().first().holds_images()) info_.promised_frames = start_.size();
  } else if (stream.nb_frames > 0) {
    info_.promised_frames = stream.nb_frames;
  } else if (file.duration > 0 && info_.frame_rate) {
    info_.promised_frames =
        std::llround(static_cast<double>(file.duration) / AV_TIME_BASE * *info_.frame_rate);
  }
}

void DecodedVideo::diagnose_start(const StreamDecoder& decoder) {
  const Container& container = decoder.demuxer().first();
  if (container.video_streams() > 1 && !settings_.stream) {
    opening_diagnostics_.push_back(diagnose(video::kStreamChosen, info_.path, container.video_streams(),
                                            info_.stream, info_.format.width, info_.format.height,
                                            settings_.stream_flag));
  }
  if (const uint64_t lost = decoder.leading_packets(); lost > 0)
    opening_diagnostics_.push_back(diagnose(video::kLeadingFrames, info_.path, lost));
  if (const std::string& filters = upright_->filters(); !filters.empty())
    opening_diagnostics_.push_back(
        diagnose(video::kTurnedUpright, info_.path, filters.substr(0, filters.size() - 1)));
  if (decoder.has_film_grain()) {
    opening_diagnostics_.push_back(settings_.no_film_grain ? diagnose(video::kFilmGrainLeftOut, info_.path)
                                                           : diagnose(video::kFilmGrain, info_.path));
  }
}

std::string DecodedVideo::find_hardware_obstacle(const StreamDecoder& decoder, const AVFrame& first) const {
  if (settings_.allow_errors) return "--allow_decode_errors is given";
  if (start_.size() > 1) return "it has several parts";
  if (!upright_->filters().empty()) return "it must be turned or cropped";
  if (start_.empty()) return "it cannot seek";
  if (decoder.has_film_grain()) return "it has film grain";
  return hardware_obstacle(decoder.demuxer().stream().codecpar->codec_id, first);
}

const PacketIndex& DecodedVideo::index() {
  const std::scoped_lock index_lock(index_mutex_);
  if (index_) return *index_;
  if (start_.empty()) return index_.emplace();
  const LogScope scope;
  Demuxer demuxer(fork(start_), settings_);
  const PacketIndex& index = index_.emplace(read_index(demuxer, origin_));
  const std::scoped_lock lock(mutex_);
  can_rewind_ = index.exact && !index.reconfigures && !index.entries.empty() && index.entries.front() == 0;
  return index;
}

PacketTotals DecodedVideo::totals_of(uint64_t first, uint64_t end) {
  const std::scoped_lock index_lock(index_mutex_);
  if (index_) return index_->totals_of(first, end);
  if (start_.empty()) return {};
  // H.264 and HEVC store a frame at most this many packets later than it is shown.
  constexpr uint64_t kMostReordering = 16;
  const LogScope scope;
  Demuxer demuxer(fork(start_), settings_);
  return read_index(demuxer, origin_, end + kMostReordering).totals_of(first, end);
}

std::vector<video::CodedFrame> DecodedVideo::coded_frames() const {
  if (start_.empty()) return {};
  const LogScope scope;
  Demuxer demuxer(fork(start_), settings_);
  return read_coded_frames(demuxer, origin_);
}

std::unique_ptr<StreamDecoder> DecodedVideo::open(const std::shared_ptr<const Hardware>& hardware) const {
  return std::make_unique<StreamDecoder>(fork(start_), settings_, hardware);
}

void DecodedVideo::check_first_frame(const Hardware& hardware, StreamDecoder::Output& first) {
  if (!first.frame || first.frame->hw_frames_ctx == nullptr)
    fail("{}", first.damage ? first.damage.cause : last_logged_error());
  if (!settings_.no_film_grain && lacks_film_grain(*first.frame)) fail("it has film grain");
  if (first_.damage) first.damage = first_.damage;
  const std::scoped_lock lock(mutex_);
  if (checked_.contains(&hardware)) return;
  if (!same_samples(*first.frame, *first_.frame)) fail("its first frame differs from the software decoder's");
  checked_.insert(&hardware);
}

void DecodedVideo::keep_idle(std::unique_ptr<StreamDecoder> session) {
  const std::scoped_lock lock(mutex_);
  if (session && session->hardware() && can_rewind_ && !session->demuxer().first().has_failed())
    idle_.push_back(std::move(session));
}

std::unique_ptr<StreamDecoder> DecodedVideo::take_idle(const Hardware& hardware) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(
      idle_, [&](const auto& session) { return session->hardware().get() == &hardware; });
  if (found == idle_.end()) return nullptr;
  std::unique_ptr<StreamDecoder> session = std::move(*found);
  idle_.erase(found);
  return session;
}

}  // namespace lockstep::ffmpeg
