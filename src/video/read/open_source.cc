#include "video/read/open_source.h"

#include <string_view>

#include "core/fail.h"
#include "video/read/messages.h"
#include "video/read/planar_source.h"
#include "video/read/raw_source.h"
#include "video/read/signatures.h"
#include "video/read/y4m_header.h"
#include "video/read/y4m_source.h"

namespace lockstep::video {
namespace {

// Decides whether a file without a clear signature is raw, since the raw flags may be meant for the other
// video. The file is taken as compressed if both its first bytes and its extension suggest that, or if one
// does and its size is not a whole number of raw frames.
bool is_raw(ByteSource& bytes, const Format& format) {
  if (has_raw_extension(bytes.path())) return true;
  // A bare stream has no container, and raw pixels can start like one by chance.
  const bool by_start = may_be_bare_stream(bytes.peek(kSignatureBytes));
  const bool by_name = has_compressed_extension(bytes.path());
  if (by_start == by_name) return !by_start;
  // A pipe has no size, so its first bytes decide.
  const std::optional<uint64_t> size = bytes.remaining();
  return size ? *size % stored_frame_bytes(format) == 0 : !by_start;
}

}  // namespace

std::unique_ptr<Source> open_source(std::unique_ptr<ByteSource> bytes, const InputSettings& settings,
                                    const DecoderSettings& decoding) {
  const std::string path = bytes->path();
  const std::string_view start = bytes->peek(kSignatureBytes);
  if (start.empty()) fail(kEmptyFile, path);
  // Y4M and raw files have only the stream with the number 0.
  const auto require_first_stream = [&] {
    if (decoding.stream > 0) fail(kNoSuchStream, decoding.stream_flag, *decoding.stream, path, 0);
  };
  if (start.starts_with(kY4mSignature)) {
    require_first_stream();
    return open_y4m(std::move(bytes));
  }
  // Such a file ends inside the Y4M signature.
  if (kY4mSignature.starts_with(start)) fail(kHeaderCutShort, path, "Y4M");
  // Only .m3u8 and .mpd playlists may name other files, and open_segmented reads those.
  if (lists_files(start)) fail(kNamesOtherFiles, path);

  const std::string_view container = container_of(*bytes);
  if (container.empty() && settings.raw_format && is_raw(*bytes, *settings.raw_format)) {
    require_first_stream();
    return open_raw(std::move(bytes), *settings.raw_format, settings.as_is);
  }

  const std::string need =
      !container.empty()
          ? fmt::format("\"{}\" is a file in the format {}", path, container)
          : fmt::format(
                "\"{}\" does not start with {}. If it is raw video, give -w, -h, -p and -b; else it "
                "must be decoded",
                path, kY4mSignature);
  Parts parts;
  parts.push_back(std::move(bytes));
  return load_decoding(settings, need).decode(std::move(parts), decoding);
}

std::unique_ptr<Source> open_segmented(const std::string& path, const InputSettings& settings,
                                       DecoderSettings decoding, const WarningSink& report) {
  const std::vector<playlist::Variant> variants = playlist::read_variants(path, settings.playlist_root);
  // The caller must already have chosen one variant.
  if (variants.size() > 1) fail("\"{}\" has several variants, and must be expanded first", path);
  // For any playlist, the stream flag may have chosen the variant. Segments with only one video stream
  // therefore ignore it.
  decoding.stream_may_be_variant = !variants.front().playlists.empty();
  // DASH may list more segments than exist, so the decoder checks that the video lasts long enough.
  decoding.absent_end = variants.front().absent_end;
  Parts parts = open_segments(variants.front(), path, settings.allow_decode_errors, report);
  return load_decoding(settings, fmt::format("\"{}\" must be decoded", path))
      .decode(std::move(parts), decoding);
}

}  // namespace lockstep::video
