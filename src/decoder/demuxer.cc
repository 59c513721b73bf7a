#include "decoder/demuxer.h"

#include <span>

#include "core/fail.h"
#include "decoder/complaints.h"

namespace lockstep::decoder {

Demuxer::Demuxer(std::unique_ptr<input::ByteSource> bytes)
    : bytes_(std::move(bytes)), start_(bytes_->fork()) {
  open();
  for (AVStream* stream : std::span(file_->streams, file_->nb_streams)) {
    if (stream_ == nullptr && stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
        (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0) {
      stream_ = stream;
    } else {
      stream->discard = AVDISCARD_ALL;
    }
  }
  if (stream_ == nullptr) fail("\"{}\" has no video stream", bytes_->path());
}

void Demuxer::open() {
  constexpr int kBufferBytes = 64 << 10;
  const std::string path = bytes_->path();  // a seek replaces the bytes
  auto* buffer = static_cast<unsigned char*>(allocated(av_malloc(kBufferBytes)));
  io_.reset(allocated(
      avio_alloc_context(buffer, kBufferBytes, 0, this, read_bytes, nullptr, start_ ? seek_bytes : nullptr)));

  // A playlist may name other files, but only local ones.
  AVFormatContext* file = allocated(avformat_alloc_context());
  file->pb = io_.get();
  file->protocol_whitelist = allocated(av_strdup("file"));
  playlist_.attach(*file);
  const int opened = avformat_open_input(&file, ("file:" + path).c_str(), nullptr, nullptr);
  file_.reset(file);
  if (failure_) std::rethrow_exception(failure_);
  playlist_.check_opened(file, path);
  if (opened < 0) {
    fail("\"{}\" is not Y4M, and FFmpeg cannot read it: {}. If it is raw video, give -w, -h, -p and -b", path,
         explain(opened));
  }
  take_demuxer_complaint();

  // Bare streams and images have no times but those that FFmpeg makes up from this option.
  const AVClass* options = file->iformat->priv_class;
  timed_ = (file->iformat->flags & AVFMT_NOTIMESTAMPS) == 0 &&
           (options == nullptr || av_opt_find(static_cast<void*>(&options), "framerate", nullptr, 0,
                                              AV_OPT_SEARCH_FAKE_OBJ) == nullptr);
  for (const AVStream* stream : std::span(file->streams, file->nb_streams))
    stated_field_orders_.push_back(stream->codecpar->field_order);
  const int probed = avformat_find_stream_info(file, nullptr);
  if (failure_) std::rethrow_exception(failure_);
  note_complaint();
  check(probed, fmt::format("\"{}\": cannot find its streams", path));
}

AVFieldOrder Demuxer::stated_field_order() const {
  return stream_->index < std::ssize(stated_field_orders_) ? stated_field_orders_[stream_->index]
                                                           : AV_FIELD_UNKNOWN;
}

void Demuxer::free_io(AVIOContext** io) {
  av_freep(static_cast<void*>(&(*io)->buffer));
  avio_context_free(io);
}

int Demuxer::read_bytes(void* self, uint8_t* buffer, int size) {  // NOLINT(readability-non-const-parameter)
  auto& demuxer = *static_cast<Demuxer*>(self);
  try {
    iovec piece{buffer, static_cast<size_t>(size)};
    const auto count = static_cast<int>(demuxer.bytes_->read({&piece, 1}));
    return count > 0 ? count : AVERROR_EOF;
  } catch (...) {
    demuxer.failure_ = std::current_exception();
    return AVERROR(EIO);
  }
}

// FFmpeg makes every relative seek an absolute one.
int64_t Demuxer::seek_bytes(void* self, int64_t offset, int whence) {
  auto& demuxer = *static_cast<Demuxer*>(self);
  try {
    if ((whence & AVSEEK_SIZE) != 0) return static_cast<int64_t>(demuxer.start_->remaining().value_or(0));
    if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0) return AVERROR(EINVAL);
    demuxer.bytes_ = demuxer.start_->fork();
    demuxer.bytes_->skip(offset);
    return offset;
  } catch (...) {
    demuxer.failure_ = std::current_exception();
    return AVERROR(EIO);
  }
}

void Demuxer::note_complaint() {
  playlist_.note_misses();
  std::string text = take_demuxer_complaint();
  if (!text.empty() && !complaint_) complaint_.emplace(avio_tell(io_.get()), std::move(text));
}

AVPacket* Demuxer::read() {
  damage_.clear();
  take_demuxer_complaint();  // of another file
  take_missed_segments();
  int result = 0;
  do {
    av_packet_unref(packet_.get());
    result = av_read_frame(file_.get(), packet_.get());
  } while (result == AVERROR(EAGAIN) ||
           (result >= 0 && (packet_->stream_index != stream_->index || packet_->size == 0)));
  if (failure_) std::rethrow_exception(failure_);
  note_complaint();
  if (complaint_ && (result < 0 || packet_->pos + packet_->size >= complaint_->first))
    damage_ = std::exchange(complaint_, std::nullopt)->second;
  if (result < 0) {
    if (result != AVERROR_EOF && damage_.empty()) damage_ = explain(result);
    return nullptr;
  }
  if ((packet_->flags & AV_PKT_FLAG_CORRUPT) != 0) {
    damage_ = is_format("mpegts")
                  ? "its packet is incomplete or out of sequence, as also where two files were joined"
                  : "its packet is incomplete";
  }
  unwrap(packet_->dts);
  unwrap(packet_->pts);
  if (playlist_.follows_missing_segment(*packet_))
    damage_ = "a segment that the playlist names cannot be opened";
  return packet_.get();
}

// FFmpeg undoes only the first turn of a clock.
void Demuxer::unwrap(int64_t& time) {
  constexpr int kEndless = 62;
  if (time == AV_NOPTS_VALUE || stream_->pts_wrap_bits >= kEndless || stream_->pts_wrap_bits < 1) return;
  const uint64_t turn = uint64_t{1} << stream_->pts_wrap_bits;
  if (last_time_) time = *last_time_ + av_compare_mod(time, *last_time_, turn);
  last_time_ = time;
}

bool Demuxer::seek(int64_t time) {
  last_time_ = time;
  complaint_.reset();
  playlist_.forget_place();
  return av_seek_frame(file_.get(), stream_->index, time, AVSEEK_FLAG_BACKWARD) >= 0;
}

}  // namespace lockstep::decoder
