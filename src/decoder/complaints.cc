#include "decoder/complaints.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "core/fail.h"

// Up to FFmpeg 6 a decoding thread's context tells which packet it has.
#if LIBAVCODEC_VERSION_MAJOR < 61
#define LOCKSTEP_PACKET_TAGS
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif

namespace lockstep::decoder {
namespace {

thread_local std::string last_error;
thread_local std::string demuxer_complaint;
thread_local int missed_segments = 0;

// The process may have other users of FFmpeg, whose contexts point to other things.
std::mutex listeners_mutex;
std::set<void*> listeners;
std::string last_codec_error;

// H.264's decoder logs errors about sound streams too, such as those that start in an open GOP. Whatever
// damages a picture makes it conceal.
bool means_damage(const AVCodecContext& codec, int level, std::string_view text) {
  if (text.starts_with("concealing")) return true;
  if (codec.codec_id == AV_CODEC_ID_H264)
    return text.starts_with("error while decoding") || text.starts_with("no frame");
  if (text.starts_with("Error parsing NAL unit") || text.starts_with("Skipping invalid undecodable NALU"))
    return true;
  return level <= AV_LOG_ERROR && text.find("SEI") == std::string_view::npos;
}

void hear_demuxer(int level, const std::string& text) {
  if (text.starts_with("Failed to open segment") || text.starts_with("Failed to open fragment")) {
    ++missed_segments;
  } else if (level <= AV_LOG_ERROR && demuxer_complaint.empty() &&
             !text.starts_with("Error when loading first fragment")) {  // DASH's word after a sound end
    demuxer_complaint = text;
  }
}

void on_log(void* context, int level, const char* format, va_list arguments) {
  level &= 0xff;  // above lies a colour
  if (level > AV_LOG_INFO) return;
  std::array<char, 256> line{};
  std::vsnprintf(line.data(), line.size(), format, arguments);
  std::string text(line.data());
  text.erase(text.find_last_not_of(" .\n") + 1);
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, ' ');
  if (level <= AV_LOG_ERROR) last_error = text;

  const AVClass* type = context != nullptr ? *static_cast<const AVClass**>(context) : nullptr;
  if (type == avformat_get_class()) hear_demuxer(level, text);
  if (type != avcodec_get_class()) return;
  const auto& codec = *static_cast<const AVCodecContext*>(context);
  const std::scoped_lock lock(listeners_mutex);
  if (!listeners.contains(codec.opaque)) return;
  if (level <= AV_LOG_ERROR && (last_codec_error.empty() || !text.starts_with("Failed setup")))
    last_codec_error = text;
  if (!means_damage(codec, level, text)) return;
#ifdef LOCKSTEP_PACKET_TAGS
  static_cast<Complaints*>(codec.opaque)->add(codec.reordered_opaque, text);
#else
  // These versions flag a concealed H.264 frame reliably, which tells better which one it is.
  if (codec.codec_id != AV_CODEC_ID_H264) static_cast<Complaints*>(codec.opaque)->add(AV_NOPTS_VALUE, text);
#endif
}

}  // namespace

void capture_log() { av_log_set_callback(on_log); }

std::string explain(int code) {
  if (code == AVERROR(ENOMEM)) throw std::bad_alloc();  // it must never pass for damage, which may be allowed
  const std::string logged = std::exchange(last_error, "");
  return logged.empty() ? error_text(code) : fmt::format("{} ({})", error_text(code), logged);
}

std::string last_logged_error() {
  const std::scoped_lock lock(listeners_mutex);
  return last_codec_error.empty() ? "this FFmpeg has no NVDEC for it" : last_codec_error;
}

void check(int code, std::string_view action) {
  if (code < 0) fail("{}: {}", action, explain(code));
  last_error.clear();
}

std::string take_demuxer_complaint() { return std::exchange(demuxer_complaint, ""); }

int take_missed_segments() { return std::exchange(missed_segments, 0); }

Complaints::Complaints() {
  const std::scoped_lock lock(listeners_mutex);
  listeners.insert(this);
}

Complaints::~Complaints() {
  const std::scoped_lock lock(listeners_mutex);
  listeners.erase(this);
}

void Complaints::listen_to(AVCodecContext& codec) { codec.opaque = this; }

void Complaints::expect([[maybe_unused]] AVCodecContext& codec, [[maybe_unused]] int64_t time) {
#ifdef LOCKSTEP_PACKET_TAGS
  codec.reordered_opaque = time;
#endif
}

void Complaints::add(int64_t time, std::string text) {
  const std::scoped_lock lock(mutex_);
  complaints_.push_back({time, std::move(text)});
}

std::string Complaints::take(int64_t first, int64_t last) {
  const std::scoped_lock lock(mutex_);
  std::string text;
  std::erase_if(complaints_, [&](const Complaint& complaint) {
    if (complaint.time > last) return false;
    if (text.empty() && (complaint.time >= first || complaint.time == AV_NOPTS_VALUE)) text = complaint.text;
    return true;
  });
  return text;
}

}  // namespace lockstep::decoder
