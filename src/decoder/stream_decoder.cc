#include "decoder/stream_decoder.h"

#include <algorithm>

#include "core/fail.h"
#include "decoder/nvdec.h"
#include "lockstep/format.h"

namespace lockstep::decoder {
namespace {

// Each thread delays the output by a frame, which keeps NVDEC busy, and takes one of its 32 surfaces.
constexpr unsigned kDeviceThreads = 4;
constexpr int kSurfacesInUse = 4;

// Broadcast recordings start anywhere, and these codecs' key frames are always marked.
bool may_start_between_keys(AVCodecID codec) {
  return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_MPEG2VIDEO;
}

}  // namespace

StreamDecoder::StreamDecoder(std::unique_ptr<input::ByteSource> bytes, unsigned threads,
                             std::optional<int> device)
    : path_(bytes->path()),
      demuxer_(std::move(bytes)),
      awaits_key_(may_start_between_keys(demuxer_.stream().codecpar->codec_id)) {
  const AVCodecParameters& parameters = *demuxer_.stream().codecpar;
  const AVCodec* decoder = avcodec_find_decoder(parameters.codec_id);
  if (decoder == nullptr) {
    fail(std::errc::not_supported, "\"{}\" is {} video, for which this FFmpeg has no decoder", path_,
         avcodec_get_name(parameters.codec_id));
  }
  const std::string action = fmt::format("\"{}\": cannot start its {} decoder", path_, decoder->name);
  codec_.reset(allocated(avcodec_alloc_context3(decoder)));
  check(avcodec_parameters_to_context(codec_.get(), &parameters), action);
  codec_->pkt_timebase = demuxer_.stream().time_base;
  codec_->thread_count = static_cast<int>(device ? std::min(threads, kDeviceThreads) : threads);
  codec_->thread_type = FF_THREAD_FRAME;     // slice threads conceal nothing, and so would hide damage
  codec_->flags |= AV_CODEC_FLAG_UNALIGNED;  // else a crop on the left is rounded
  codec_->err_recognition |= AV_EF_CRCCHECK;
  codec_->max_pixels = Format::kMaxSamples;
  if (device) {
    use_nvdec(*codec_, *device);
    codec_->extra_hw_frames = kSurfacesInUse;
    codec_->err_recognition &= ~AV_EF_CRCCHECK;
  }
  complaints_.listen_to(*codec_);
  check(avcodec_open2(codec_.get(), decoder, nullptr), action);
  complaints_.take(INT64_MIN, INT64_MAX);
}

StreamDecoder::Output StreamDecoder::next() {
  constexpr int kHopelessErrors = 1000;
  OwnedFrame frame = make_frame();
  for (int errors = 0; errors < kHopelessErrors;) {
    const int result = avcodec_receive_frame(codec_.get(), frame.get());
    if (result == AVERROR(EAGAIN)) {
      feed();
    } else if (result == AVERROR_EOF) {
      return {.damage = complaints_.take(first_time_.value_or(INT64_MIN), INT64_MAX)};
    } else if (result < 0) {
      complaints_.add(AV_NOPTS_VALUE, explain(result));
      ++errors;
    } else {
      // Many lossless codecs leave it to the container. FFmpeg takes the field that is coded first as the
      // earlier.
      if (const AVFieldOrder order = demuxer_.stated_field_order();
          order > AV_FIELD_PROGRESSIVE && !is_interlaced(*frame))
        mark_interlaced(*frame, order == AV_FIELD_TT || order == AV_FIELD_TB);
      const int64_t time = time_of(*frame);
      std::string damage = complaints_.take(*first_time_, demuxer_.timed() ? time : INT64_MAX);
      if (damage.empty() && (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0))
        damage = "the decoder had to conceal errors";
      return {std::move(frame), time, std::move(damage)};
    }
  }
  fail("\"{}\": the decoder gives only errors: {}", path_, complaints_.take(INT64_MIN, INT64_MAX));
}

void StreamDecoder::feed() {
  AVPacket* packet = demuxer_.read();
  for (; packet != nullptr && awaits_key_ && (packet->flags & AV_PKT_FLAG_KEY) == 0; packet = demuxer_.read())
    ++leading_packets_;
  awaits_key_ = false;
  if (!demuxer_.damage().empty()) {
    complaints_.add(decoded_until_ == AV_NOPTS_VALUE ? decoded_until_ : decoded_until_ + 1,
                    demuxer_.damage());
  }
  if (packet != nullptr) {
    const int64_t time = decoder::time_of(*packet);
    decoded_until_ = packet->dts;
    Complaints::expect(*codec_, demuxer_.timed() ? time : AV_NOPTS_VALUE);
    if ((packet->flags & AV_PKT_FLAG_DISCARD) == 0) {
      ++packets_;
      bytes_ += packet->size;
      if (time != AV_NOPTS_VALUE) earliest_ = std::min(earliest_, time);
      latest_ = std::max(latest_, time);
    }
  }
  const int result = avcodec_send_packet(codec_.get(), packet);
  if (result < 0 && result != AVERROR_EOF) complaints_.add(AV_NOPTS_VALUE, explain(result));
}

// The last frames of an AVI have no time.
int64_t StreamDecoder::time_of(const AVFrame& frame) {
  const bool known = demuxer_.timed() && frame.best_effort_timestamp != AV_NOPTS_VALUE;
  const int64_t time = known ? frame.best_effort_timestamp : last_time_ + interval_;
  if (first_time_ && time > last_time_) interval_ = time - last_time_;
  if (!first_time_) first_time_ = time;
  return last_time_ = time;
}

bool StreamDecoder::seek(int64_t time) {
  avcodec_flush_buffers(codec_.get());
  complaints_.take(INT64_MIN, INT64_MAX);
  first_time_.reset();
  decoded_until_ = AV_NOPTS_VALUE;
  awaits_key_ = true;
  packets_ = bytes_ = 0;
  earliest_ = INT64_MAX;
  latest_ = INT64_MIN;
  return demuxer_.seek(time);
}

double StreamDecoder::bitrate() const {
  const AVStream& stream = demuxer_.stream();
  const auto packets = static_cast<double>(packets_);
  const double rate =
      demuxer_.timed() && latest_ > earliest_
          ? (packets - 1) / (static_cast<double>(latest_ - earliest_) * av_q2d(stream.time_base))
          : av_q2d(coded_rate());
  return packets > 0 && rate > 0 ? 8 * static_cast<double>(bytes_) / packets * rate : 0;
}

}  // namespace lockstep::decoder
