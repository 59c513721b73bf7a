#include "app/search/encode.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <thread>

#include "app/search/messages.h"
#include "app/search/shell_words.h"
#include "core/fail.h"
#include "core/nearest_name.h"
#include "core/parse_exactly.h"
#include "core/trimmed.h"
#include "video/read/checkpoint.h"

namespace lockstep::search {
namespace {

os::ChildProcess start(const std::vector<std::string>& words, const TemporaryPath& output,
                       const TemporaryPath& errors) {
  try {
    return {words, output.path().string(), errors.path().string()};
  } catch (const std::system_error& error) {
    fail(kFfmpegMissing, words.front(), error.code().message());
  }
}

std::vector<std::string> unattended(std::vector<std::string> words) {
  words.insert(words.begin() + 1, {"-nostdin", "-y", "-v", "warning", "-nostats", "-progress", "pipe:1"});
  return words;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.emplace_back(trimmed(line));
  return lines;
}

// x265 and SVT-AV1 print their settings whatever FFmpeg's level is.
std::string last_complaints(const std::string& log) {
  constexpr size_t kMostLines = 8;
  std::vector<std::string> lines = lines_of(log);
  std::erase_if(lines, [](const std::string& line) {
    return line.empty() || line.find("[info]") != std::string::npos;
  });
  if (lines.empty()) return "  nothing";
  return fmt::format("  {}", fmt::join(std::span(lines).last(std::min(lines.size(), kMostLines)), "\n  "));
}

void pack(const Picture& picture, std::vector<std::byte>& bytes) {
  bytes.clear();
  for (int plane = 0; plane < picture.format().planes(); ++plane) {
    const ptrdiff_t row_bytes = ptrdiff_t{picture.width(plane)} * picture.format().sample_bytes();
    for (int y = 0; y < picture.height(plane); ++y) {
      const auto* row = picture.plane(plane).row<const std::byte>(y);
      bytes.insert(bytes.end(), row, row + row_bytes);
    }
  }
}

}  // namespace

Encode::Encode(std::vector<std::string> command, const std::filesystem::path& logs)
    : command_(std::move(command)),
      progress_(logs.string() + ".progress"),
      log_(logs.string() + ".log"),
      process_(start(unattended(command_), progress_, log_)) {}

// The feeding thread waits for the program, so that must end first.
Encode::~Encode() { process_.kill(); }

void Encode::feed(const SourceVideo& source, uint64_t first, uint64_t end, size_t spare_bytes) {
  feeding_ = std::async(std::launch::async, [this, &source, first, end, spare_bytes] {
    const std::unique_ptr<os::ChildProcess, void (*)(os::ChildProcess*)> closing(
        &process_, [](os::ChildProcess* process) { process->close_input(); });
    std::vector<std::byte> bytes;
    source.read(first, end, SourceVideo::Planes::kAll, [&](const Picture& picture) {
      pack(picture, bytes);
      if ((end - first) * bytes.size() <= spare_bytes) pictures_.push_back(picture);
      at_work_ = process_.write_input(bytes);
      return at_work();
    });
  });
}

void Encode::feed_nothing() {
  process_.close_input();
  at_work_ = true;
}

uint64_t Encode::frames_done() const {
  constexpr std::string_view kKey = "frame=";
  const std::string text = contents_of(progress_.path());
  const size_t key = text.rfind(kKey);
  if (key == std::string::npos) return 0;
  const std::string_view rest = std::string_view(text).substr(key + kKey.size());
  return parse_exactly<uint64_t>(trimmed(rest.substr(0, rest.find('\n')))).value_or(0);
}

std::string Encode::command_line() const { return join_words(command_); }

void Encode::check(const Encoder& encoder) {
  if (feeding_.valid()) feeding_.get();
  // The terminal's Ctrl-C reaches FFmpeg too, and that is no failure of the encoder.
  video::Checkpoint::pass();
  const std::string log = contents_of(log_.path());
  if (const int status = process_.exit_status().value(); status != 0)
    fail(kEncoderFailed, encoder.name, status, command_line(), last_complaints(log));
  const std::string name = encoder.setting_name();
  if (log.find(fmt::format("AVOption {} (", name.substr(0, name.find(':')))) != std::string::npos)
    fail(kSettingUnused, encoder.name, encoder.flags.front());
}

std::string check_ffmpeg(const Request& request, const std::filesystem::path& folder) {
  const TemporaryPath list(folder / "encoders");
  const TemporaryPath banner(folder / "banner");
  const std::vector<std::string> words{request.ffmpeg, "-encoders"};
  os::ChildProcess process = start(words, list, banner);
  process.close_input();
  while (!process.exit_status()) {
    video::Checkpoint::pass();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  if (process.exit_status() != 0)
    fail(kEncoderFailed, request.ffmpeg, *process.exit_status(), join_words(words),
         last_complaints(contents_of(banner.path())));

  // A line reads as in "V....D libx264  description".
  std::vector<std::string> names;
  for (const std::string& line : lines_of(contents_of(list.path()))) {
    std::string abilities;
    std::string name;
    std::istringstream(line) >> abilities >> name;
    if (abilities.starts_with('V') && name != "=") names.push_back(name);
  }
  if (std::ranges::count(names, request.encoder) == 0) {
    const std::vector<std::string_view> views(names.begin(), names.end());
    const bool lacks_lib = std::ranges::count(names, "lib" + request.encoder) > 0;
    fail(kEncoderMissing, request.ffmpeg, request.encoder,
         lacks_lib ? "lib" + request.encoder : std::string(nearest_name(request.encoder, views)));
  }
  return contents_of(banner.path());
}

}  // namespace lockstep::search
