#include "video/ffmpeg/container.h"

#include <algorithm>
#include <filesystem>
#include <span>
#include <utility>

#include "core/fail.h"
#include "core/text.h"
#include "video/read/messages.h"
#include "video/read/signatures.h"

namespace lockstep::ffmpeg {
namespace {

// These demuxers read lists of other files, or run scripts.
bool names_other_files(const AVInputFormat& format) {
  const auto names = {"avisynth", "concat", "dash", "hls", "imf", "sdp", "vapoursynth", "vobsub"};
  return std::ranges::count(names, std::string_view(format.name)) > 0;
}

// Ranks streams as the ffmpeg command does. It prefers a stream that has frames, and then the largest, with a
// bonus of five megapixels for the default stream.
std::pair<bool, int64_t> rank_of(const AVStream* stream) {
  constexpr int64_t kDefaultBonus = 5'000'000;
  return {(stream->event_flags & AVSTREAM_EVENT_FLAG_NEW_PACKETS) != 0,
          int64_t{stream->codecpar->width} * stream->codecpar->height +
              ((stream->disposition & AV_DISPOSITION_DEFAULT) != 0 ? kDefaultBonus : 0)};
}

}  // namespace

Container::Container(std::unique_ptr<video::ByteSource> bytes, const video::DecoderSettings& settings,
                     bool describe)
    : bytes_(std::move(bytes)), start_(bytes_->fork()), name_(bytes_->path()), transport_(start_.get()) {
  if (const auto segment = bytes_->segment_at(0)) name_ = segment->path;
  open();
  if (describe || !holds_images()) find_streams();
  choose_stream(settings);
}

void Container::open() {
  constexpr int kBufferBytes = 64 << 10;
  auto* buffer = static_cast<unsigned char*>(allocated(av_malloc(kBufferBytes)));
  io_.reset(allocated(
      avio_alloc_context(buffer, kBufferBytes, 0, this, read_bytes, nullptr, start_ ? seek_bytes : nullptr)));

  // FFmpeg needs the extension for some formats, and would take the rest of the name for a URL or a pattern.
  const std::string url = "video" + extension_of(name_);
  const AVInputFormat* format = nullptr;
  const int certainty = av_probe_input_buffer2(io_.get(), &format, url.c_str(), nullptr, 0, 0);
  rethrow_failure();
  if (certainty < 0) fail(video::kUnknownFormat, name_, explain(certainty));
  if (names_other_files(*format)) fail(video::kNamesOtherFiles, name_);
  if (format->name != std::string_view("mpegts")) transport_.reset();

  AVFormatContext* file = allocated(avformat_alloc_context());
  file->pb = io_.get();
  file->opaque = this;
  file->protocol_whitelist = allocated(av_strdup("none"));
  file->io_open = [](AVFormatContext* self, AVIOContext** /*opened*/, const char* /*url*/, int /*flags*/,
                     AVDictionary** /*options*/) {
    static_cast<Container*>(self->opaque)->wanted_other_file_ = true;
    return AVERROR(EACCES);
  };
  // With these options, a MOV that refers to other files tries to open them and is refused, instead of
  // silently lacking frames.
  AVDictionary* options = nullptr;
  for (const char* option : {"enable_drefs", "use_absolute_path"}) av_dict_set(&options, option, "1", 0);
  const int opened = avformat_open_input(&file, url.c_str(), format, &options);
  av_dict_free(&options);
  file_.reset(file);
  rethrow_failure();
  if (opened < 0) {
    const std::string_view container = format->long_name != nullptr ? format->long_name : format->name;
    const std::string reason = explain(opened);
    if (certainty <= AVPROBE_SCORE_EXTENSION) fail(video::kUnknownFormat, name_, reason);
    if (io_->eof_reached != 0 || opened == AVERROR_EOF || (reached_end_ && opened == AVERROR(EIO)) ||
        (start_ && std::cmp_greater_equal(avio_tell(io_.get()), *start_->remaining())))
      fail(video::kHeaderCutShort, name_, container);
    fail(video::kHeaderDamaged, container, name_, reason);
  }
  take_demuxer_error();

  // Bare streams and images have no timestamps except those that FFmpeg makes up from a "framerate" option.
  const AVClass* settings = format->priv_class;
  timed_ = (format->flags & AVFMT_NOTIMESTAMPS) == 0 &&
           (settings == nullptr || av_opt_find(static_cast<void*>(&settings), "framerate", nullptr, 0,
                                               AV_OPT_SEARCH_FAKE_OBJ) == nullptr);
  for (const AVStream* stream : std::span(file->streams, file->nb_streams))
    stated_field_orders_.push_back(stream->codecpar->field_order);
}

void Container::find_streams() {
  const int probed = avformat_find_stream_info(file_.get(), nullptr);
  rethrow_failure();
  note_logged_error();
  const auto is_described = [](const AVStream* stream) {
    return stream->codecpar->codec_id != AV_CODEC_ID_NONE || stream->codecpar->codec_tag != 0;
  };
  if (reached_end_ &&
      (probed < 0 || std::ranges::none_of(std::span(file_->streams, file_->nb_streams), is_described)))
    fail(video::kHeaderCutShort, name_, file_->iformat->name);
  check(probed, fmt::format("\"{}\": cannot find its streams", name_));
}

void Container::choose_stream(const video::DecoderSettings& settings) {
  std::vector<AVStream*> videos;
  for (AVStream* stream : std::span(file_->streams, file_->nb_streams)) {
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
        (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0)
      videos.push_back(stream);
    stream->discard = AVDISCARD_ALL;
  }
  if (videos.empty()) fail(video::kNoVideoStream, bytes_->path());
  video_streams_ = static_cast<int>(videos.size());
  stream_number_ = static_cast<int>(std::ranges::max_element(videos, {}, rank_of) - videos.begin());
  if (settings.stream && (!settings.stream_may_be_variant || videos.size() > 1))
    stream_number_ = *settings.stream;
  if (stream_number_ >= video_streams_)
    fail(video::kNoSuchStream, settings.stream_flag, stream_number_, bytes_->path(), video_streams_ - 1);
  stream_ = videos[stream_number_];
  stream_->discard = AVDISCARD_DEFAULT;
}

void Container::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
  if (wanted_other_file_) fail(video::kNamesOtherFiles, name_);
}

bool Container::holds_images() const {
  return is_format("image2") || is_format("fits") ||
         std::string_view(file_->iformat->name).ends_with("_pipe");
}

AVFieldOrder Container::stated_field_order() const {
  return stream_->index < std::ssize(stated_field_orders_) ? stated_field_orders_[stream_->index]
                                                           : AV_FIELD_UNKNOWN;
}

std::string Container::segment_at(int64_t position) const {
  const auto segment = bytes_->segment_at(std::max<int64_t>(position, 0));
  return segment ? fmt::format("\"{}\"", segment->path) : "";
}

void Container::free_io(AVIOContext** io) {
  av_freep(static_cast<void*>(&(*io)->buffer));
  avio_context_free(io);
}

int Container::read_bytes(void* self, uint8_t* buffer, int size) {
  auto& container = *static_cast<Container*>(self);
  try {
    os::Piece piece{buffer, static_cast<size_t>(size)};
    const uint64_t count = container.bytes_->read({&piece, 1});
    if (container.transport_) container.transport_->add(container.position_, {buffer, count});
    container.position_ += count;
    container.reached_end_ |= count == 0;
    return count > 0 ? static_cast<int>(count) : AVERROR_EOF;
  } catch (...) {
    container.failure_ = std::current_exception();
    return AVERROR(EIO);
  }
}

// FFmpeg makes every relative seek an absolute one.
int64_t Container::seek_bytes(void* self, int64_t offset, int whence) {
  auto& container = *static_cast<Container*>(self);
  try {
    if ((whence & AVSEEK_SIZE) != 0) return static_cast<int64_t>(container.start_->remaining().value_or(0));
    if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0) return AVERROR(EINVAL);
    container.bytes_ = container.start_->fork();
    container.position_ = container.bytes_->skip(offset);
    return offset;
  } catch (...) {
    container.failure_ = std::current_exception();
    return AVERROR(EIO);
  }
}

void Container::note_logged_error() {
  std::string text = take_demuxer_error();
  if (!text.empty() && !logged_error_) logged_error_.emplace(avio_tell(io_.get()), std::move(text));
}

Packet Container::demux() {
  // Any error that is still stored on this thread belongs to another file.
  take_demuxer_error();
  OwnedPacket data(allocated(av_packet_alloc()));
  int result = 0;
  do {
    av_packet_unref(data.get());
    result = av_read_frame(file_.get(), data.get());
  } while (result == AVERROR(EAGAIN) ||
           (result >= 0 && (data->stream_index != stream_->index || data->size == 0)));
  rethrow_failure();
  note_logged_error();

  Damage damage;
  if (logged_error_ && (result < 0 || data->pos + data->size >= logged_error_->first)) {
    damage = {logged_error_->second, segment_at(logged_error_->first - 1)};
    logged_error_.reset();
  }
  if (result < 0) {
    if (result != AVERROR_EOF && !damage) damage = {explain(result), segment_at(avio_tell(io_.get()) - 1)};
    return {nullptr, std::move(damage)};
  }
  // FFmpeg mistakes a continuity counter that restarts in a new segment for a loss, so its flag is ignored
  // there.
  const bool segments_of_transport_stream = is_format("mpegts") && bytes_->segment_at(0);
  if ((data->flags & AV_PKT_FLAG_CORRUPT) != 0 && !segments_of_transport_stream)
    damage = {std::string(is_format("mpegts") ? kPacketsLost : "its packet is incomplete"),
              segment_at(data->pos)};
  return {std::move(data), std::move(damage)};
}

Packet Container::read() {
  if (!transport_) return demux();
  Packet packet = following_ ? *std::exchange(following_, std::nullopt) : demux();
  if (!packet.data) return packet;
  following_ = demux();
  if (!following_->data) transport_->finish(position_);

  // A loss at the end of this frame shows only in the first transport packet of the next.
  const uint64_t reach = following_->data ? following_->data->pos + video::kTransportPacketBytes : UINT64_MAX;
  if (const auto fault = transport_->take(stream_->id, reach)) {
    const std::string first = segment_at(packet.data->pos);
    const std::string last = segment_at(static_cast<int64_t>(fault->position));
    packet.damage = {std::string(fault->cause), first == last ? first : fmt::format("{} or {}", first, last)};
  }
  return packet;
}

// Seeking happens only in a file whose index has found no damage, so the transport check is no longer needed.
bool Container::seek(int64_t time) {
  logged_error_.reset();
  transport_.reset();
  following_.reset();
  return av_seek_frame(file_.get(), stream_->index, time, AVSEEK_FLAG_BACKWARD) >= 0;
}

}  // namespace lockstep::ffmpeg
