// Reads every frame of a Y4M file.
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "fuzz/fuzzer.h"
#include "video/read/y4m_source.h"

namespace lockstep::fuzz {

void try_input(std::string_view bytes) {
  static const int file = memfd_create("video", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    std::abort();
  const std::array paths{fmt::format("/proc/self/fd/{}", file)};
  const auto source = video::open_y4m(std::move(video::open_byte_sources(paths, ignore_warning).front()));
  source->start({.chroma = bytes.size() % 2 == 0});
  source->packet_times();
  source->skip(bytes.size() % 3, ignore_warning);
  while (const std::optional<video::Frame> frame = source->next(ignore_warning)) {
    if (frame->fill) frame->fill();
  }
}

}  // namespace lockstep::fuzz
