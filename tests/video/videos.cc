#include "video/videos.h"

#include <algorithm>

#include "core/arithmetic.h"
#include "video/read/open_videos.h"

namespace lockstep::video {
namespace {

int sample_at(const Format& format, int frame, int plane, int x, int y) {
  return (x * 37 + y * 101 + plane * 59 + frame * 13) % (1 << format.depth);
}

Samples samples_of(const Picture& picture, int planes) {
  const Format& format = picture.format();
  Samples samples;
  for (int plane = 0; plane < planes && picture.plane(plane).data != nullptr; ++plane) {
    for (int y = 0; y < format.plane_height(plane); ++y) {
      for (int x = 0; x < format.plane_width(plane); ++x) {
        const Plane& rows = picture.plane(plane);
        samples.push_back(format.depth > 8 ? rows.row<uint16_t>(y)[x] : rows.row<uint8_t>(y)[x]);
      }
    }
  }
  return samples;
}

}  // namespace

std::string stored_frame(const Format& format, int frame) {
  std::string bytes;
  for (int plane = 0; plane < format.planes(); ++plane) {
    for (int y = 0; y < divide_up(format.height, 1 << format.shift_y(plane)); ++y) {
      for (int x = 0; x < divide_up(format.width, 1 << format.shift_x(plane)); ++x) {
        const int sample = sample_at(format, frame, plane, x, y);
        bytes += static_cast<char>(sample);
        if (format.depth > 8) bytes += static_cast<char>(sample >> 8);
      }
    }
  }
  return bytes;
}

std::vector<Samples> expected_frames(const Format& format, int count, int first, int planes) {
  std::vector<Samples> frames(count);
  for (int frame = 0; frame < count; ++frame) {
    for (int plane = 0; plane < planes; ++plane) {
      for (int y = 0; y < format.plane_height(plane); ++y) {
        for (int x = 0; x < format.plane_width(plane); ++x)
          frames[frame].push_back(sample_at(format, first + frame, plane, x, y));
      }
    }
  }
  return frames;
}

std::string raw_video(const Format& format, int frames) {
  std::string bytes;
  for (int frame = 0; frame < frames; ++frame) bytes += stored_frame(format, frame);
  return bytes;
}

std::string y4m_video(const std::string& tags, const Format& format, int frames, const std::string& marker) {
  std::string bytes = "YUV4MPEG2 " + tags + "\n";
  for (int frame = 0; frame < frames; ++frame) bytes += marker + stored_frame(format, frame);
  return bytes;
}

void InputTest::read() {
  reference.clear();
  distorted.clear();
  warnings.clear();
  diagnostics.clear();
  const auto keep = [this](const Diagnostic& diagnostic) {
    diagnostics.push_back(diagnostic);
    if (diagnostic.severity == Severity::kWarning) warnings.push_back(diagnostic.code);
  };
  Inputs inputs(settings, open_videos(settings, threads, keep), {keep}, threads);
  Matcher matcher(inputs, std::array{MatchRequest()});
  format = matcher.videos(0).conversions.format();
  std::ranges::for_each(matcher.videos(0).conversions.notes, keep);
  PairReader reader(matcher,
                    {{.renditions = {0}, .destination = {.chroma = !luma_only}, .first_pair = first_pair}});
  for (std::optional<Pairs> pair = reader.next(); pair && pair->reference; pair = reader.next()) {
    EXPECT_EQ(pair->index, first_pair + reference.size());
    reference.push_back(samples_of(pair->reference, luma_only ? 1 : 3));
    distorted.push_back(samples_of(pair->members.front().picture, luma_only ? 1 : 3));
  }
  EXPECT_FALSE(reader.outdated());
}

void InputTest::read(const std::string& reference_bytes, const std::string& distorted_bytes) {
  folder.write("ref", reference_bytes);
  folder.write("dis", distorted_bytes);
  read();
}

// The error is added to `diagnostics` too.
std::string InputTest::code_reading(const std::string& reference_bytes, const std::string& distorted_bytes) {
  try {
    read(reference_bytes, distorted_bytes);
  } catch (const Error& error) {
    return diagnostics.emplace_back(error.diagnostic()).code;
  }
  return "(no error)";
}

std::string InputTest::error_reading(const std::string& reference_bytes, const std::string& distorted_bytes) {
  return error_of([&] { read(reference_bytes, distorted_bytes); });
}

}  // namespace lockstep::video
