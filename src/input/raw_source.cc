#include "input/raw_source.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "core/fail.h"
#include "input/planar_source.h"

namespace lockstep::input {
namespace {

// Formats one mistake away from the given one whose frames divide the file.
std::vector<std::string> formats_that_fit(const Format& given, uint64_t file_bytes) {
  constexpr std::array<std::pair<int, int>, 14> kCommonSizes{{{7680, 4320},
                                                              {4096, 2160},
                                                              {3840, 2160},
                                                              {2560, 1440},
                                                              {1920, 1088},
                                                              {1920, 1080},
                                                              {1280, 720},
                                                              {960, 540},
                                                              {854, 480},
                                                              {720, 576},
                                                              {720, 480},
                                                              {640, 360},
                                                              {576, 324},
                                                              {352, 288}}};
  std::vector<Format> candidates;
  for (const Chroma chroma : {Chroma::k420, Chroma::k422, Chroma::k444}) {
    for (const int depth : {8, std::max(given.depth, 10)})
      candidates.push_back({given.width, given.height, depth, chroma});
  }
  for (const auto& [width, height] : kCommonSizes)
    candidates.push_back({width, height, given.depth, given.chroma});

  std::vector<std::string> fitting;
  for (const Format& format : candidates) {
    if (file_bytes % stored_frame_bytes(format) == 0) fitting.push_back(format.describe());
  }
  return fitting;
}

std::string describe_size_problem(const SourceInfo& info, uint64_t file_bytes) {
  const uint64_t frame_bytes = stored_frame_bytes(info.format);
  if (file_bytes % frame_bytes == 0) return "";
  const std::vector<std::string> fitting = formats_that_fit(info.format, file_bytes);
  return fmt::format(
      "\"{}\" holds {} frames of {} ({} bytes each) and {} bytes more; it is cut short, or -w, -h, -p "
      "or -b is wrong{}{}",
      info.path, file_bytes / frame_bytes, info.format.describe(), frame_bytes, file_bytes % frame_bytes,
      fitting.empty() ? "" : ". These would fit: ", fmt::join(fitting, ", "));
}

// The mean difference between luma samples that lie `lag` apart in the file, in 8-bit levels.
double roughness(const Picture& picture, int lag) {
  constexpr int kProbes = 4096;
  const Format& format = picture.format();
  const auto sample = [&](int index) -> int {
    const int x = index % format.width;
    const int y = index / format.width;
    return format.depth > 8 ? picture.plane(0).row<uint16_t>(y)[x] : picture.plane(0).row<uint8_t>(y)[x];
  };
  const int end = format.width * format.height - lag;
  int64_t total = 0;
  int probes = 0;
  for (int index = 0; index < end; index += (end / kProbes) | 1, ++probes) {
    total += std::abs(sample(index) - sample(index + lag));
  }
  return static_cast<double>(total) / std::max(probes, 1) / (1 << (format.depth - 8));
}

// Samples resemble those one true row later more than those a little before or after that.
bool looks_transposed(const Picture& picture) {
  const Format& format = picture.format();
  const int aside = std::max(2, format.height / 8);
  if (format.height <= aside) return false;
  const double as_given = roughness(picture, format.width);
  const double swapped = roughness(picture, format.height);
  return as_given > 1 && swapped * 2 < as_given &&
         swapped * 1.2 <
             std::min(roughness(picture, format.height - aside), roughness(picture, format.height + aside));
}

// In deeper video every second byte leaves bits unused that its neighbours use: the top ones, or the bottom
// ones in P010.
bool looks_deeper(const Picture& picture) {
  const Format& format = picture.format();
  if (format.depth > 8) return false;
  std::array<unsigned, 2> bits{};
  size_t index = 0;
  const auto has_spare_bits = [&] { return bits[1] < 0x10 || (bits[0] & 0x3f) == 0; };
  for (int y = 0; y < format.height && has_spare_bits(); ++y) {
    for (const uint8_t byte : std::span(picture.plane(0).row<uint8_t>(y), format.width))
      bits[index++ % 2] |= byte;
  }
  const bool low_aligned = bits[1] < 0x10 && bits[0] >= 0xf0;
  const bool high_aligned = (bits[0] & 0x3f) == 0 && (bits[1] & 0x3f) == 0x3f;
  return low_aligned || high_aligned;
}

class RawSource final : public PlanarSource {
 public:
  RawSource(std::unique_ptr<ByteSource> bytes, const SourceInfo& info)
      : PlanarSource(std::move(bytes), info, stored_frame_bytes(info.format)) {}

  std::optional<Frame> next(const Voice& voice) override {
    std::optional<Frame> frame = PlanarSource::next(voice);
    if (frame && !std::exchange(inspected_, true)) {
      if (frame->fill) std::exchange(frame->fill, nullptr)();
      inspect(frame->picture, voice);
    }
    return frame;
  }

 private:
  bool begin_frame(ByteSource& bytes, uint64_t /*frame*/, const Voice& /*voice*/) override {
    return !bytes.peek(1).empty();
  }

  void inspect(const Picture& picture, const Voice& voice) const {
    const Format& format = picture.format();
    if (looks_deeper(picture)) {
      voice.warn(fmt::format("\"{}\" is read as 8-bit, but its bytes pair up like deeper samples; try -b 10",
                             info().path));
    } else if (looks_transposed(picture)) {
      voice.warn(
          fmt::format("\"{0}\" is read as {1}x{2}, but its rows look {2} samples long; try -w {2} -h {1}",
                      info().path, format.width, format.height));
    }
  }

  bool inspected_ = false;
};

}  // namespace

std::unique_ptr<Source> open_raw(std::unique_ptr<ByteSource> bytes, const Format& format) {
  format.check();
  SourceInfo info{.path = bytes->path(), .kind = Kind::kRaw, .format = format};
  if (const std::optional<uint64_t> size = bytes->remaining()) {
    info.seekable = true;
    info.most_frames = *size / stored_frame_bytes(format);
    info.size_problem = describe_size_problem(info, *size);
  }
  return std::make_unique<RawSource>(std::move(bytes), info);
}

}  // namespace lockstep::input
