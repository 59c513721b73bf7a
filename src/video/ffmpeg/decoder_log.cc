#include "video/ffmpeg/decoder_log.h"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>
#include <utility>

#include "core/fail.h"
#include "video/ffmpeg/log_callback.h"

// Up to FFmpeg 6 a decoding thread's context tells which packet it has.
#if LIBAVCODEC_VERSION_MAJOR < 61
#define LOCKSTEP_PACKET_TAGS
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif

namespace lockstep::ffmpeg {
namespace {

using Line = std::array<char, 256>;

// These are arrays rather than strings, since MinGW frees a thread's variables before it runs their
// destructors.
thread_local Line last_error{};
thread_local Line demuxer_error{};
thread_local int open_scopes = 0;

// The set tells our codecs from those of other users of FFmpeg in the process, whose `opaque` points to other
// things.
std::mutex listeners_mutex;
std::set<void*> listeners;
// This is the first error since the latest codec was opened.
std::string first_codec_error;

// H.264's decoder logs errors about intact streams too, such as those that start in an open GOP. Real damage
// makes it conceal errors, which is the only thing that it logs at AV_LOG_INFO.
bool means_damage(const AVCodecContext& codec, int level) {
  if (codec.codec_id == AV_CODEC_ID_H264) return !kThreadsKeepErrorFlags && level == AV_LOG_INFO;
  return level <= AV_LOG_ERROR;
}

std::string format_line(const char* format, va_list arguments) {
  Line line{};
  std::vsnprintf(line.data(), line.size(), format, arguments);
  std::string text(line.data());
  text.erase(text.find_last_not_of(" .\n") + 1);
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return text.empty() ? "an error without a text" : text;
}

void keep(Line& line, std::string_view text) { line[text.copy(line.data(), line.size() - 1)] = '\0'; }

std::string take_text(Line& line) { return std::exchange(line, {}).data(); }

void note_damage([[maybe_unused]] const AVCodecContext& codec, DamageLog& log, std::string text) {
#ifdef LOCKSTEP_PACKET_TAGS
  log.add(codec.reordered_opaque, {std::move(text)});
#else
  log.add(AV_NOPTS_VALUE, {std::move(text)});
#endif
}

// A decoder's own threads have no LogScope, so their messages are recognised by the codec context.
bool capture_message(void* context, int level, const char* format, va_list arguments) {
  // The higher bits of the level hold a colour.
  level &= 0xff;
  const AVClass* type = context != nullptr ? *static_cast<const AVClass**>(context) : nullptr;
  const auto* codec = type == avcodec_get_class() ? static_cast<const AVCodecContext*>(context) : nullptr;
  const std::scoped_lock lock(listeners_mutex);
  const bool own_codec = codec != nullptr && listeners.contains(codec->opaque);
  if (!own_codec && open_scopes == 0) return false;
  if (level > AV_LOG_INFO) return true;

  const std::string text = format_line(format, arguments);
  if (level <= AV_LOG_ERROR) {
    keep(last_error, text);
    if (type == avformat_get_class() && demuxer_error[0] == '\0') keep(demuxer_error, text);
    if (own_codec && first_codec_error.empty()) first_codec_error = text;
  }
  if (own_codec && means_damage(*codec, level))
    note_damage(*codec, *static_cast<DamageLog*>(codec->opaque), text);
  return true;
}

}  // namespace

void capture_log() { listen_to_log(capture_message); }

LogScope::LogScope() { ++open_scopes; }

LogScope::~LogScope() { --open_scopes; }

std::string explain(int code) {
  // A lack of memory must never be taken for damage, which may be tolerated.
  if (code == AVERROR(ENOMEM)) throw std::bad_alloc();
  const std::string logged = take_text(last_error);
  return logged.empty() ? error_text(code) : fmt::format("{} ({})", error_text(code), logged);
}

std::string last_logged_error() {
  const std::scoped_lock lock(listeners_mutex);
  return first_codec_error.empty() ? "its decoder refuses this stream" : first_codec_error;
}

void check(int code, std::string_view action) {
  if (code < 0) fail("{}: {}", action, explain(code));
  keep(last_error, "");
}

std::string take_demuxer_error() { return take_text(demuxer_error); }

DamageLog::DamageLog() {
  const std::scoped_lock lock(listeners_mutex);
  listeners.insert(this);
  first_codec_error.clear();
}

DamageLog::~DamageLog() {
  const std::scoped_lock lock(listeners_mutex);
  listeners.erase(this);
}

void DamageLog::listen_to(AVCodecContext& codec) { codec.opaque = this; }

void DamageLog::expect([[maybe_unused]] AVCodecContext& codec, [[maybe_unused]] int64_t time) {
#ifdef LOCKSTEP_PACKET_TAGS
  codec.reordered_opaque = time;
#endif
}

void DamageLog::add(int64_t time, Damage damage) {
  const std::scoped_lock lock(mutex_);
  entries_.push_back({time, std::move(damage)});
}

Damage DamageLog::take(int64_t first, int64_t last) {
  const std::scoped_lock lock(mutex_);
  Damage damage;
  std::erase_if(entries_, [&](const Entry& entry) {
    if (entry.time > last) return false;
    if (!damage && (entry.time >= first || entry.time == AV_NOPTS_VALUE)) damage = entry.damage;
    return true;
  });
  return damage;
}

}  // namespace lockstep::ffmpeg
