#include "video/ffmpeg/stream_decoder.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "lockstep/format.h"
#include "video/ffmpeg/frames.h"
#include "video/read/messages.h"

namespace lockstep::ffmpeg {
namespace {

// Before FFmpeg 6, an NVDEC frame is not a copy but one of the decoder's own surfaces, and each surface takes
// twice a frame's memory.
constexpr bool kFramesHoldSurfaces = LIBAVCODEC_VERSION_MAJOR < 60;
constexpr int kSurfacesInUse = 4;

// Estimates how many reference frames the decoder keeps. Only H.264's decoder states the number.
int reference_frames(const AVCodecContext& codec) {
  constexpr int kUsualInHevc = 6;
  constexpr int kSlotsOfVp9 = 8;
  // AV1 has eight slots, and each also has a picture with film grain.
  constexpr int kSlotsOfAv1 = 16;
  switch (codec.codec_id) {
    case AV_CODEC_ID_HEVC: return kUsualInHevc;
    case AV_CODEC_ID_VP9: return kSlotsOfVp9;
    case AV_CODEC_ID_AV1: return kSlotsOfAv1;
    default: return std::max(codec.refs, 2) + codec.has_b_frames;
  }
}

// FFmpeg's preferred decoder of a codec may be a library that knows no hardware.
const AVCodec* hardware_decoder(AVCodecID codec, AVHWDeviceType type) {
  void* place = nullptr;
  while (const AVCodec* decoder = av_codec_iterate(&place)) {
    if (decoder->id != codec || av_codec_is_decoder(decoder) == 0 || decoder->wrapper_name != nullptr)
      continue;
    for (int i = 0; const AVCodecHWConfig* config = avcodec_get_hw_config(decoder, i); ++i) {
      if (config->device_type == type) return decoder;
    }
  }
  return nullptr;
}

// Broadcast recordings start anywhere, and these codecs' key frames are always marked.
bool may_start_between_keys(AVCodecID codec) {
  return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_MPEG2VIDEO;
}

// With frame threads, old versions of FFmpeg lose the error flags of H.264 frames. The log usually makes up
// for that, but a damaged field is not concealed and so is not logged.
bool threads_hide_damage(const AVCodecParameters& parameters) {
  return !kThreadsKeepErrorFlags && parameters.codec_id == AV_CODEC_ID_H264 &&
         parameters.field_order > AV_FIELD_PROGRESSIVE;
}

}  // namespace

const AVCodec& StreamDecoder::find_decoder() const {
  const AVCodecParameters& parameters = *demuxer_.stream().codecpar;
  if (hardware_) {
    if (const AVCodec* decoder = hardware_decoder(parameters.codec_id, hardware_->type())) return *decoder;
    fail("this FFmpeg cannot decode {} through {}", avcodec_get_name(parameters.codec_id),
         av_hwdevice_get_type_name(hardware_->type()));
  }
  const AVCodec* decoder = avcodec_find_decoder(parameters.codec_id);
  // FFmpeg's own decoder named "av1" only drives hardware.
  if (decoder != nullptr && decoder->name != std::string_view("av1")) return *decoder;
  std::array<char, AV_FOURCC_MAX_STRING_SIZE> tag{};
  fail(video::kNoDecoder, path_,
       parameters.codec_id != AV_CODEC_ID_NONE ? avcodec_get_name(parameters.codec_id)
       : parameters.codec_tag != 0             ? av_fourcc_make_string(tag.data(), parameters.codec_tag)
                                               : "an unknown kind of");
}

StreamDecoder::StreamDecoder(video::Parts parts, const video::DecoderSettings& settings,
                             std::shared_ptr<const Hardware> hardware)
    : path_(parts.front()->path()),
      hardware_(std::move(hardware)),
      demuxer_(std::move(parts), settings),
      no_film_grain_(settings.no_film_grain),
      awaited_(may_start_between_keys(demuxer_.stream().codecpar->codec_id) ? Awaited::kKeyFrame
                                                                            : Awaited::kAnyPacket) {
  const AVCodecParameters& parameters = *demuxer_.stream().codecpar;
  const AVCodec* decoder = &find_decoder();
  const std::string action = fmt::format("\"{}\": cannot start its {} decoder", path_, decoder->name);
  codec_.reset(allocated(avcodec_alloc_context3(decoder)));
  check(avcodec_parameters_to_context(codec_.get(), &parameters), action);
  codec_->pkt_timebase = demuxer_.stream().time_base;
  // Frame threads conceal damage by copying from pictures that are still being decoded, which gives different
  // results in each run.
  const unsigned threads = settings.allow_errors || threads_hide_damage(parameters) ? 1 : settings.threads;
  // A GPU gains nothing from threads, and each would take a frame of its memory.
  codec_->thread_count = hardware_ ? 1 : static_cast<int>(threads);
  // Slice threads do not conceal errors, and so would not report damage.
  codec_->thread_type = FF_THREAD_FRAME;
  // Without this flag, a crop on the left would be rounded.
  codec_->flags |= AV_CODEC_FLAG_UNALIGNED;
  codec_->err_recognition |= AV_EF_CRCCHECK;
  // HEVC's decoder conceals nothing, and would pass over a slice that it cannot decode.
  if (parameters.codec_id == AV_CODEC_ID_HEVC && !settings.allow_errors)
    codec_->err_recognition |= AV_EF_EXPLODE;
  if (no_film_grain_) codec_->export_side_data |= AV_CODEC_EXPORT_DATA_FILM_GRAIN;
  codec_->max_pixels = Format::kMaxSamples;
  if (hardware_) {
    hardware_->attach(*codec_);
    if (kFramesHoldSurfaces) codec_->extra_hw_frames = kSurfacesInUse;
    codec_->export_side_data |= AV_CODEC_EXPORT_DATA_FILM_GRAIN;
    codec_->err_recognition &= ~AV_EF_CRCCHECK;
  }
  damage_.listen_to(*codec_);
  check(avcodec_open2(codec_.get(), decoder, nullptr), action);
  damage_.take(INT64_MIN, INT64_MAX);
}

StreamDecoder::Output StreamDecoder::next() {
  constexpr int kHopelessErrors = 1000;
  OwnedFrame frame = make_frame();
  for (int errors = 0; errors < kHopelessErrors;) {
    const int result = avcodec_receive_frame(codec_.get(), frame.get());
    if (result == AVERROR(EAGAIN)) {
      feed();
    } else if (result == AVERROR_EOF) {
      Damage damage = damage_.take(first_time_.value_or(INT64_MIN), INT64_MAX);
      if (damage.segment.empty()) damage.segment = demuxer_.segment_at(INT64_MAX);
      return {.damage = std::move(damage)};
    } else if (result < 0) {
      damage_.add(AV_NOPTS_VALUE, {explain(result)});
      ++errors;
    } else {
      if (frame->hw_frames_ctx != nullptr) hardware_->wait_for(*frame);
      complete_tags(*frame);
      const int64_t time = time_of(*frame);
      Damage damage = damage_.take(*first_time_, demuxer_.timed() ? time : INT64_MAX);
      if (!damage && (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0))
        damage.cause = "the decoder had to conceal errors";
      if (damage && damage.segment.empty()) damage.segment = demuxer_.segment_at(time);
      return {std::move(frame), time, std::move(damage)};
    }
  }
  fail(video::kNothingDecoded, path_, fmt::format(" ({})", damage_.take(INT64_MIN, INT64_MAX).cause));
}

void StreamDecoder::complete_tags(AVFrame& frame) const {
  // Many lossless codecs leave the field order to the container. FFmpeg takes the field that is coded first
  // as the earlier.
  if (const AVFieldOrder order = demuxer_.first().stated_field_order();
      order > AV_FIELD_PROGRESSIVE && !is_interlaced(frame))
    mark_interlaced(frame, order == AV_FIELD_TT || order == AV_FIELD_TB);
  // Grey images use the full range, but only some of their decoders say so.
  if (demuxer_.first().holds_images() && frame.color_range == AVCOL_RANGE_UNSPECIFIED &&
      planar_format(frame).chroma == Chroma::k400)
    frame.color_range = AVCOL_RANGE_JPEG;
}

// Passes over the packets before the one that decoding can start with.
Packet StreamDecoder::read_packet() {
  const auto is_awaited = [&](const AVPacket& packet) {
    return awaited_ == Awaited::kExactEntry
               ? demuxer_.bitstream().is_exact_entry(packet)
               : awaited_ == Awaited::kAnyPacket || (packet.flags & AV_PKT_FLAG_KEY) != 0;
  };
  Packet packet = demuxer_.read();
  // Damage in a skipped packet is kept, since it may be why the first key frame is missing.
  Damage damage;
  for (; packet.data && !is_awaited(*packet.data); packet = demuxer_.read()) {
    ++leading_packets_;
    if (!damage) damage = packet.damage;
  }
  if (damage) packet.damage = damage;
  if (awaited_ == Awaited::kExactEntry && packet.data) add_parameter_sets(packet.data);
  awaited_ = Awaited::kAnyPacket;
  return packet;
}

void StreamDecoder::add_parameter_sets(OwnedPacket& entry) const {
  const auto after = parameter_sets_->upper_bound(ffmpeg::time_of(*entry));
  if (after == parameter_sets_->begin() || std::prev(after)->second.empty()) return;
  const std::vector<uint8_t>& sets = std::prev(after)->second;
  OwnedPacket joined(allocated(av_packet_alloc()));
  if (av_new_packet(joined.get(), static_cast<int>(sets.size()) + entry->size) < 0 ||
      av_packet_copy_props(joined.get(), entry.get()) < 0)
    throw std::bad_alloc();
  std::copy_n(entry->data, entry->size, std::ranges::copy(sets, joined->data).out);
  entry = std::move(joined);
}

void StreamDecoder::feed() {
  const auto [packet, damage] = read_packet();
  const bool shown = packet && (packet->flags & AV_PKT_FLAG_DISCARD) == 0;
  // Damage is attributed to the earliest frame that it can affect.
  if (damage) {
    const bool placed = demuxer_.timed() && decoded_until_ != AV_NOPTS_VALUE && shown_.earliest != INT64_MAX;
    damage_.add(placed ? std::max(decoded_until_ + 1, first_time_.value_or(entry_time_)) : AV_NOPTS_VALUE,
                damage);
  }
  if (packet) {
    const int64_t time = ffmpeg::time_of(*packet);
    decoded_until_ = packet->dts;
    DamageLog::expect(*codec_, demuxer_.timed() ? time : AV_NOPTS_VALUE);
    if (shown_.packets == 0) has_film_grain_ |= demuxer_.bitstream().announces_film_grain(*packet);
    if (has_film_grain_ && no_film_grain_ && codec_->codec->name != std::string_view("libdav1d"))
      fail(video::kFilmGrainStays, path_, codec_->codec->name);
    if (shown) {
      if (shown_.packets == 0) entry_time_ = time;
      shown_.add(packet->size, time);
    }
  }
  const int result = avcodec_send_packet(codec_.get(), packet.get());
  if (result < 0 && result != AVERROR_EOF) damage_.add(AV_NOPTS_VALUE, {explain(result)});
}

// A missing timestamp is extrapolated, since the last frames of an AVI have none.
int64_t StreamDecoder::time_of(const AVFrame& frame) {
  const bool known = demuxer_.timed() && frame.best_effort_timestamp != AV_NOPTS_VALUE;
  const int64_t time = known ? frame.best_effort_timestamp : last_time_ + interval_;
  if (first_time_ && time > last_time_) interval_ = time - last_time_;
  if (!first_time_) first_time_ = time;
  return last_time_ = time;
}

bool StreamDecoder::seek(int64_t time, const ParameterSets& parameter_sets) {
  parameter_sets_ = &parameter_sets;
  avcodec_flush_buffers(codec_.get());
  damage_.take(INT64_MIN, INT64_MAX);
  first_time_.reset();
  decoded_until_ = AV_NOPTS_VALUE;
  awaited_ = Awaited::kExactEntry;
  shown_ = {};
  return demuxer_.seek(time);
}

int StreamDecoder::frames_on_hardware() const {
  constexpr int kSpareAndInUse = 12;
  const int surfaces = reference_frames(*codec_) + kSpareAndInUse;
  return kFramesHoldSurfaces ? 2 * surfaces : surfaces;
}

double StreamDecoder::bitrate() const {
  return shown_.bitrate(demuxer_.timed() ? av_q2d(demuxer_.stream().time_base) : 0, av_q2d(coded_rate()));
}

}  // namespace lockstep::ffmpeg
