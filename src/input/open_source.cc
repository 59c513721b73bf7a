#include "input/open_source.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/fail.h"
#include "input/decoding.h"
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

}  // namespace

std::unique_ptr<Source> open_source(std::unique_ptr<ByteSource> bytes, const InputSettings& settings,
                                    unsigned decoder_threads) {
  const std::string_view start = bytes->peek(kSignatureBytes);
  if (start.empty()) fail("\"{}\" is empty", bytes->path());
  if (start.starts_with(kY4mSignature)) return open_y4m(std::move(bytes));
  const auto* signature = std::ranges::find_if(kContainers, [&](const Signature& known) {
    return start.size() > known.offset && start.substr(known.offset).starts_with(known.bytes);
  });
  const bool container = signature != kContainers.end();
  if (!container && settings.raw_format) return open_raw(std::move(bytes), *settings.raw_format);

  const std::string need =
      container ? fmt::format("\"{}\" is {} file", bytes->path(), signature->container)
                : fmt::format(
                      "\"{}\" does not start with {}. If it is raw video, give -w, -h, -p and -b; else it "
                      "must be decoded",
                      bytes->path(), kY4mSignature);
  return load_decoding(settings, need)
      .decode(std::move(bytes), {.threads = decoder_threads,
                                 .allow_errors = settings.allow_decode_errors,
                                 .require_hardware = settings.hardware_decoding == HardwareDecoding::kOn});
}

}  // namespace lockstep::input
