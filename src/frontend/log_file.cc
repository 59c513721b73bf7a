#include "frontend/log_file.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "chunk/chunk.h"
#include "core/fail.h"
#include "core/text.h"
#include "frontend/messages.h"
#include "input/signatures.h"
#include "input/y4m_header.h"

namespace lockstep::frontend {
namespace {

LogFormat format_named_by(std::string_view path) {
  const std::string extension = extension_of(path);
  return extension == ".json"  ? LogFormat::kJson
         : extension == ".csv" ? LogFormat::kCsv
         : extension == ".sub" ? LogFormat::kSub
                               : LogFormat::kXml;
}

// Raw video and many streams have no signature. But our outputs are text or chunks, so other bytes are
// refused too, unless the name is that of an output, which a spreadsheet may have saved as UTF-16.
bool holds_video(const std::string& path) {
  constexpr size_t kBytesLookedAt = 4096;
  std::error_code unreadable;
  if (path == "-" || !std::filesystem::is_regular_file(path, unreadable) || ::access(path.c_str(), R_OK) != 0)
    return false;
  const std::unique_ptr<input::ByteSource> bytes = input::open_file(path);
  const std::string start(bytes->peek(kBytesLookedAt));
  if (start.empty() || start.starts_with(chunk::kSignature)) return false;
  if (start.starts_with(input::kY4mSignature) || input::lists_files(start) ||
      !input::container_of(*bytes).empty())
    return true;
  const std::string extension = extension_of(path);
  if (input::has_raw_extension(path) || input::has_compressed_extension(path) || extension == ".mpd")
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
    if (input::names_standard_input(input) ? overwrites(STDIN_FILENO) : overwrites(input))
      fail(kOverwritesInput, kind, path, input);
  }
  if (holds_video(path)) fail(kOverwritesVideo, kind, path);
}

}  // namespace lockstep::frontend
