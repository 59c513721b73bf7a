#include "input/source.h"

#include <array>
#include <string_view>

#include "core/fail.h"
#include "input/raw_source.h"
#include "input/y4m_header.h"
#include "input/y4m_source.h"

namespace lockstep::input {
namespace {

struct Signature {
  size_t offset;
  std::string_view bytes;
  std::string_view container;
};

// MPEG-TS is absent because flat raw video can imitate it.
constexpr std::array<Signature, 5> kContainers{{
    {4, "ftyp", "an MP4"},
    {0, "\x1a\x45\xdf\xa3", "a Matroska or WebM"},
    {0, {"DKIF\0\0", 6}, "an IVF"},
    {8, "AVI LIST", "an AVI"},
    {0, "FLV\x01", "an FLV"},
}};
constexpr size_t kSignatureBytes = 16;

constexpr std::string_view kDecodeFirst =
    "decode it first: ffmpeg -i INPUT -fps_mode passthrough -strict -1 OUTPUT.y4m";

}  // namespace

std::unique_ptr<Source> open_source(std::unique_ptr<ByteSource> bytes,
                                    const std::optional<Format>& raw_format, const WarningSink& warn) {
  const std::string_view start = bytes->peek(kSignatureBytes);
  if (start.empty()) fail("\"{}\" is empty", bytes->path());
  if (start.starts_with(kY4mSignature)) return open_y4m(std::move(bytes), warn);
  for (const Signature& signature : kContainers) {
    if (start.size() > signature.offset && start.substr(signature.offset).starts_with(signature.bytes)) {
      fail(std::errc::not_supported, "\"{}\" is {} file, and only Y4M and raw video are read; {}",
           bytes->path(), signature.container, kDecodeFirst);
    }
  }
  if (raw_format) return open_raw(std::move(bytes), *raw_format, warn);
  fail("\"{}\" does not start with {}. If it is raw video, give -w, -h, -p and -b; if it is compressed, {}",
       bytes->path(), kY4mSignature, kDecodeFirst);
}

}  // namespace lockstep::input
