#include "video/ffmpeg/log_callback.h"

#include <atomic>
#include <bit>
#include <mutex>
#include <span>
#include <vector>

#include "core/os/shared_library.h"
#include "video/ffmpeg/ffmpeg.h"

namespace lockstep::ffmpeg {
namespace {

using Callback = void (*)(void*, int, const char*, va_list);
using Words = std::span<const uintptr_t>;

std::atomic<LogListener> own_listener;
std::atomic<Callback> host_callback{av_log_default_callback};

void on_log(void* context, int level, const char* format, va_list arguments) {
  if (own_listener.load()(context, level, format, arguments)) return;
  if (const Callback forward = host_callback) forward(context, level, format, arguments);
}

std::vector<Words> data_shared_with_host() {
#ifdef LOCKSTEP_LINKS_FFMPEG
  return {};  // Nobody else can reach an FFmpeg that is linked in.
#else
  return os::data_of_library_around(avutil_license());
#endif
}

}  // namespace

// FFmpeg has no call that returns the current callback. So this reads the library's data before and after
// setting ours, and the word that has changed to ours held the host's. If no such word is found, other
// messages go to FFmpeg's default callback.
void listen_to_log(LogListener listener) {
  static const std::vector<Words> data = data_shared_with_host();
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  own_listener = listener;
  std::vector<uintptr_t> before;
  for (const Words words : data) before.insert(before.end(), words.begin(), words.end());
  av_log_set_callback(on_log);
  const auto ours = std::bit_cast<uintptr_t>(&on_log);
  auto old = before.begin();
  for (const Words words : data) {
    for (const uintptr_t word : words) {
      if (word == ours && *old != ours) host_callback = std::bit_cast<Callback>(*old);
      ++old;
    }
  }
}

}  // namespace lockstep::ffmpeg
