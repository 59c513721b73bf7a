#include "video/ffmpeg/log_callback.h"

#include <link.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>
#include <span>
#include <vector>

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

// The initialised, writable data of the library that holds libavutil.
std::vector<Words> libavutil_data() {
  std::vector<Words> data;
  const auto visit = [](dl_phdr_info* library, size_t /*size*/, void* found) {
    const auto licence = reinterpret_cast<uintptr_t>(avutil_license());
    const std::span headers(library->dlpi_phdr, library->dlpi_phnum);
    const auto holds_licence = [&](const auto& header) {
      return header.p_type == PT_LOAD && licence - library->dlpi_addr - header.p_vaddr < header.p_memsz;
    };
    if (std::ranges::none_of(headers, holds_licence)) return 0;
    for (const auto& header : headers) {
      if (header.p_type != PT_LOAD || (header.p_flags & PF_W) == 0) continue;
      const uintptr_t start = (library->dlpi_addr + header.p_vaddr) / sizeof(uintptr_t) * sizeof(uintptr_t);
      static_cast<std::vector<Words>*>(found)->emplace_back(reinterpret_cast<const uintptr_t*>(start),
                                                            header.p_filesz / sizeof(uintptr_t));
    }
    return 1;
  };
  ::dl_iterate_phdr(visit, &data);
  return data;
}

}  // namespace

// FFmpeg has no call that gives the present callback. So this only reads its data before and after setting
// ours: the word that has turned into ours held the host's. Were there none, messages would go to FFmpeg's
// default.
void listen_to_log(LogListener listener) {
  static const std::vector<Words> data = libavutil_data();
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
