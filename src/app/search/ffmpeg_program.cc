#include "app/search/ffmpeg_program.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <sstream>
#include <thread>

#include "app/search/messages.h"
#include "app/search/shell_words.h"
#include "core/fail.h"
#include "core/nearest_name.h"
#include "core/trimmed.h"
#include "video/read/checkpoint.h"

namespace lockstep::search {
namespace {

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.emplace_back(trimmed(line));
  return lines;
}

}  // namespace

// Each line has the form "V....D libx264  description".
std::vector<std::string> video_encoders_in(const std::string& list) {
  std::vector<std::string> names;
  for (const std::string& line : lines_of(list)) {
    std::string abilities;
    std::string name;
    std::istringstream(line) >> abilities >> name;
    if (abilities.starts_with('V') && name != "=") names.push_back(name);
  }
  return names;
}

std::pair<int, int> libavformat_version(const std::string& banner) {
  constexpr std::pair kRecent(61, 1);
  // Every repetition has a bound, since std::regex takes stack for each letter that it matches.
  static const std::regex version(R"(libavformat {1,16}(\d{1,3})\. {0,16}(\d{1,3}))");
  std::smatch match;
  if (!std::regex_search(banner, match, version)) return kRecent;
  return {std::stoi(match[1]), std::stoi(match[2])};
}

os::ChildProcess start_ffmpeg(const std::vector<std::string>& words, const TemporaryPath& output,
                              const TemporaryPath& errors) {
  try {
    return {words, output.path().string(), errors.path().string()};
  } catch (const std::system_error& error) {
    fail(kFfmpegMissing, words.front(), error.code().message());
  }
}

int wait_for(os::ChildProcess& process) {
  while (true) {
    const std::optional<int> status = process.exit_status();
    video::Checkpoint::pass();
    if (status) return *status;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

// Lines of information are dropped, since x265 and SVT-AV1 print their settings whatever FFmpeg's log level
// is.
std::string error_lines_in(const std::string& log) {
  constexpr ptrdiff_t kLinesAtEachEnd = 4;
  std::vector<std::string> lines = lines_of(log);
  std::erase_if(lines, [](const std::string& line) {
    return line.empty() || line.find("[info]") != std::string::npos;
  });
  if (lines.empty()) return "  nothing";
  // A long log is shortened, since recent releases follow the cause with a line from each of their threads.
  if (std::ssize(lines) > 2 * kLinesAtEachEnd + 1)
    lines.insert(lines.erase(lines.begin() + kLinesAtEachEnd, lines.end() - kLinesAtEachEnd), "...");
  return fmt::format("  {}", fmt::join(lines, "\n  "));
}

FfmpegBuild check_ffmpeg(const Request& request, const std::filesystem::path& folder) {
  const TemporaryPath list(folder / "encoders");
  const TemporaryPath banner(folder / "banner");
  const std::vector<std::string> words{request.ffmpeg, "-encoders"};
  os::ChildProcess process = start_ffmpeg(words, list, banner);
  process.close_input();
  if (const int status = wait_for(process); status != 0)
    fail(kEncoderFailed, request.ffmpeg, status, join_words(words),
         error_lines_in(contents_of(banner.path())), "");

  const std::vector<std::string> names = video_encoders_in(contents_of(list.path()));
  if (std::ranges::count(names, request.encoder) == 0) {
    const std::vector<std::string_view> views(names.begin(), names.end());
    const bool lacks_lib = std::ranges::count(names, "lib" + request.encoder) > 0;
    fail(kEncoderMissing, request.ffmpeg, request.encoder,
         lacks_lib ? "lib" + request.encoder : std::string(nearest_name(request.encoder, views)));
  }
  const std::string text = contents_of(banner.path());
  return {text, libavformat_version(text)};
}

}  // namespace lockstep::search
