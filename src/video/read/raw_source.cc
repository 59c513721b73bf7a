#include "video/read/raw_source.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "core/fail.h"
#include "video/read/messages.h"
#include "video/read/planar_source.h"
#include "video/read/raw_layout.h"

namespace lockstep::video {
namespace {

// Returns the formats that are one mistake away from the given one, and whose frames divide the file exactly.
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

class RawSource final : public PlanarSource {
 public:
  RawSource(std::unique_ptr<ByteSource> bytes, const SourceInfo& info)
      : PlanarSource(std::move(bytes), info, stored_frame_bytes(info.format)) {}

 private:
  bool begin_frame(ByteSource& bytes, uint64_t /*frame*/, const WarningSink& /*report*/) override {
    return !bytes.peek(1).empty();
  }
};

}  // namespace

std::unique_ptr<Source> open_raw(std::unique_ptr<ByteSource> bytes, const Format& format, bool as_is) {
  format.check();
  SourceInfo info{.path = bytes->path(), .kind = Kind::kRaw, .format = format};
  if (const std::optional<uint64_t> size = bytes->remaining()) {
    info.seekable = true;
    info.most_frames = *size / stored_frame_bytes(format);
    info.extra_bytes = *size % stored_frame_bytes(format);
  }
  if (!as_is) {
    const LayoutVerdict verdict = check_raw_layout(*bytes, format);
    if (!verdict.evidence.empty())
      fail(kRawFlagsContradicted, info.path, format.describe(), verdict.evidence, verdict.likely_flags);
    info.format_confirmed = verdict.confirmed;
  }
  return std::make_unique<RawSource>(std::move(bytes), info);
}

void fail_for_raw_size(const SourceInfo& info) {
  const uint64_t frame_bytes = stored_frame_bytes(info.format);
  const uint64_t frames = info.most_frames.value_or(0);
  const std::vector<std::string> fitting =
      formats_that_fit(info.format, frames * frame_bytes + info.extra_bytes);
  fail(kRawSize, info.path, frames, info.format.describe(), frame_bytes, info.extra_bytes,
       fitting.empty() ? "" : fmt::format(". These would fit: {}", fmt::join(fitting, ", ")));
}

}  // namespace lockstep::video
