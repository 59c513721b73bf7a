#include "app/options/log_file.h"

#include <algorithm>

#include "app/chunk/chunk.h"
#include "app/options/messages.h"
#include "core/fail.h"
#include "core/text.h"
#include "video/read/signatures.h"
#include "video/read/y4m_header.h"

namespace lockstep::options {
namespace {

LogFormat format_named_by(std::string_view path) {
  const std::string extension = extension_of(path);
  return extension == ".json"  ? LogFormat::kJson
         : extension == ".csv" ? LogFormat::kCsv
         : extension == ".sub" ? LogFormat::kSub
                               : LogFormat::kXml;
}

// Raw video and many streams have no signature, so any binary file but a chunk counts as video. A file with
// the extension of an output is exempt from that rule, since a spreadsheet may have saved it as UTF-16.
bool holds_video(const std::string& path) {
  constexpr size_t kBytesLookedAt = 4096;
  const std::optional<os::FileStatus> status = os::status_of(path);
  if (path == "-" || !status || status->kind != os::FileKind::kRegular || !os::may_read(path)) return false;
  const std::unique_ptr<video::ByteSource> bytes = video::open_file(path);
  const std::string start(bytes->peek(kBytesLookedAt));
  if (start.empty() || start.starts_with(chunk::kSignature)) return false;
  if (start.starts_with(video::kY4mSignature) || video::lists_files(start) ||
      !video::container_of(*bytes).empty())
    return true;
  const std::string extension = extension_of(path);
  if (video::has_raw_extension(path) || video::has_compressed_extension(path) || extension == ".mpd")
    return true;
  const auto outputs = {".csv", ".html", ".json", ".jsonl", ".sub", ".txt", ".xml"};
  return std::ranges::count(outputs, extension) == 0 && std::ranges::any_of(start, [](unsigned char byte) {
           return byte < ' ' && (byte < '\t' || byte > '\r') && byte != '\033';
         });
}

}  // namespace

LogFile::LogFile(const std::string& path, std::span<const std::string> inputs, std::string_view kind, Way way)
    : OutputFile(path, kind, way), implied_format_(format_named_by(path)) {
  for (const std::string& input : inputs) {
    if (video::names_standard_input(input) ? overwrites(stdin) : overwrites(input))
      fail(kOverwritesInput, kind, path, input);
  }
  if (holds_video(path)) fail(kOverwritesVideo, kind, path);
}

}  // namespace lockstep::options
