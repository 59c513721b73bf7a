#include "video/read/signatures.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace lockstep::video {
namespace {

using namespace std::string_view_literals;

struct MagicBytes {
  size_t offset;
  std::string_view bytes;
  std::string_view container;
};

constexpr auto kContainers = std::to_array<MagicBytes>({
    {4, "ftyp", "MP4"},
    {4, "styp", "MP4"},
    {4, "moov", "QuickTime"},
    {4, "mdat", "QuickTime"},
    {4, "wide", "QuickTime"},
    {0, "\x1a\x45\xdf\xa3", "Matroska or WebM"},
    {0, "DKIF\0\0"sv, "IVF"},
    {8, "AVI LIST", "AVI"},
    {0, "FLV\x01", "FLV"},
    {0, "\x06\x0e\x2b\x34\x02\x05\x01\x01", "MXF"},
    {0, "\0\0\1\xba"sv, "MPEG-PS"},
    {0, "\0\0\1\xb3"sv, "MPEG-2"},
    {0, "\0\0\0\1\x67"sv, "H.264"},
    {0, "\0\0\0\1\x40\1"sv, "HEVC"},
    {0, "OggS\0"sv, "Ogg"},
    {0, "\x30\x26\xb2\x75\x8e\x66\xcf\x11", "ASF"},
    {0, "nut/multimedia", "NUT"},
    {0, "\x89PNG\r\n", "PNG"},
    {0, "GIF87a", "GIF"},
    {0, "GIF89a", "GIF"},
    {8, "WEBPVP8", "WebP"},
});

// Flat raw video can have the sync byte at every stride too, but then its adaptation field control would be
// 0, which is illegal.
bool is_transport_stream(ByteSource& bytes, size_t first, size_t stride) {
  constexpr size_t kPackets = 8;
  constexpr int kAdaptationFieldControl = 0x30;
  const std::string_view head = bytes.peek(first + 1);
  if (head.size() <= first || head[first] != kTransportSyncByte) return false;
  for (size_t packet = 0; packet < kPackets; ++packet) {
    const size_t at = first + packet * stride;
    const std::string_view start = bytes.peek(at + 4);
    if (start.size() < at + 4 || start[at] != kTransportSyncByte ||
        (start[at + 3] & kAdaptationFieldControl) == 0)
      return false;
  }
  return true;
}

bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, extension_of(path)) > 0;
}

}  // namespace

std::string_view container_of(ByteSource& bytes) {
  // A Blu-ray's stream has a time code in front of each packet.
  constexpr size_t kTimeCodeBytes = 4;
  // Some broadcast recordings have parity bytes behind each packet.
  constexpr size_t kParityBytes = 16;
  const std::string_view start = bytes.peek(kSignatureBytes);
  for (const auto& [offset, signature, container] : kContainers) {
    if (start.size() > offset && start.substr(offset).starts_with(signature)) return container;
  }
  const bool transport_stream =
      is_transport_stream(bytes, 0, kTransportPacketBytes) ||
      is_transport_stream(bytes, kTimeCodeBytes, kTransportPacketBytes + kTimeCodeBytes) ||
      is_transport_stream(bytes, 0, kTransportPacketBytes + kParityBytes);
  return transport_stream ? "MPEG-TS" : "";
}

bool may_be_bare_stream(std::string_view start) {
  // These are the two start codes of MPEG, H.264, HEVC and VVC; AV1's temporal delimiter with the start of
  // its sequence header; and the start of a JPEG.
  constexpr std::array kStarts{"\0\0\1"sv, "\0\0\0\1"sv, "\x12\0\x0a"sv, "\xff\xd8\xff"sv};
  return std::ranges::any_of(kStarts, [&](std::string_view bytes) { return start.starts_with(bytes); });
}

bool lists_files(std::string_view start) {
  return start.starts_with("#EXTM3U") || start.starts_with("\xef\xbb\xbf#EXTM3U") ||
         start.starts_with("ffconcat ") || start.starts_with("<MPD");
}

bool has_raw_extension(std::string_view path) { return has_extension(path, {".yuv", ".raw"}); }

bool has_compressed_extension(std::string_view path) {
  return has_extension(path,
                       {".264", ".265",   ".266",  ".av1",  ".avc", ".avi",  ".bmp",  ".dpx",  ".dv",  ".exr",
                        ".flv", ".h264",  ".h265", ".hevc", ".ivf", ".jpeg", ".jpg",  ".m2ts", ".m2v", ".m4s",
                        ".m4v", ".mjpeg", ".mkv",  ".mov",  ".mp4", ".mpeg", ".mpg",  ".mts",  ".mxf", ".obu",
                        ".png", ".tif",   ".tiff", ".ts",   ".vob", ".vvc",  ".webm", ".wmv"});
}

}  // namespace lockstep::video
