// A stand-in for libva and its driver, with surfaces in ordinary memory. A VADisplay points to a Display.
#pragma once

#include <va/va.h>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace lockstep::test::va {

// DRM format modifiers.
inline constexpr uint64_t kLinear = 0;
inline constexpr uint64_t kYTiled = 0x0100000000000002;
inline constexpr uint64_t kTile4 = 0x0100000000000009;
inline constexpr uint64_t kTile4Compressed = 0x010000000000000B;

// Luma comes first, then U and V in pairs. Rows and planes are padded to whole tiles.
struct Pixels {
  Pixels(uint32_t code, unsigned columns, unsigned rows);

  uint32_t fourcc;
  unsigned width;
  unsigned height;
  unsigned pitch;
  unsigned chroma_offset;
  std::vector<uint8_t> bytes;
};

struct Surface {
  std::shared_ptr<Pixels> pixels;
  // `decoding` becomes `pixels` when the surface is synchronised.
  std::shared_ptr<Pixels> decoding;
};

struct Display {
  // Without a modifier, exporting fails.
  std::optional<uint64_t> export_modifier = kYTiled;
  bool derives_images = true;

  std::map<VASurfaceID, Surface> surfaces;
  std::map<VAImageID, std::shared_ptr<Pixels>> images;
  int maps = 0;
  int unmaps = 0;
  VAGenericID next_id = 1;
  std::mutex mutex;
};

}  // namespace lockstep::test::va
