#include "app/chunk/digests.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/os/paths.h"
#include "core/os/system_error.h"
#include "gpu/transfer.h"
#include "video/playlist/playlist.h"
#include "video/read/byte_source.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace lockstep::chunk {

std::string digest_of(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

std::string digest_of_file(const std::string& video) {
  const std::string path = playlist::split_address(video).file;
  constexpr uint64_t kBlocks = 64;
  constexpr uint64_t kBlockBytes = uint64_t{64} << 10;
  const std::optional<os::FileStatus> status = os::status_of(path);
  if (!status || status->kind != os::FileKind::kRegular || video::names_standard_input(path)) return "";
  const uint64_t size = status->size;

  std::ifstream file(std::filesystem::path(path), std::ios::binary);
  std::string block(std::min(size, kBlockBytes), '\0');
  std::string digests = fmt::to_string(size);
  for (uint64_t i = 0; i < kBlocks; ++i) {
    file.seekg(static_cast<std::streamoff>((size - block.size()) * i / (kBlocks - 1)));
    if (!file.read(block.data(), std::ssize(block))) fail_with_errno("read", path);
    digests += digest_of(block);
  }
  return digest_of(digests);
}

std::string digest_of_pair(const Picture& reference, const Picture& distorted) {
  std::string digests;
  for (const Picture* picture : {&reference, &distorted}) {
    const Picture host = gpu::Downloader(/*planes=*/1).on_host(*picture);
    const Format& format = host.format();
    for (int y = 0; y < format.height; ++y) {
      digests +=
          digest_of({host.plane(0).row<char>(y), static_cast<size_t>(format.width) * format.sample_bytes()});
    }
  }
  return digest_of(digests);
}

}  // namespace lockstep::chunk
