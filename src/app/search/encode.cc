#include "app/search/encode.h"

#include "app/search/ffmpeg_program.h"
#include "app/search/messages.h"
#include "app/search/shell_words.h"
#include "core/fail.h"
#include "core/parse_exactly.h"
#include "core/trimmed.h"
#include "video/read/checkpoint.h"

namespace lockstep::search {
namespace {

std::vector<std::string> unattended(std::vector<std::string> words) {
  words.insert(words.begin() + 1, {"-nostdin", "-y", "-v", "warning", "-nostats", "-progress", "pipe:1"});
  return words;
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
      process_(start_ffmpeg(unattended(command_), progress_, log_)) {}

// FFmpeg is killed first, since the feeding thread may be blocked writing to it.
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

std::string Encode::error_lines() const { return error_lines_in(contents_of(log_.path())); }

bool Encode::run_to_end() {
  feed_nothing();
  return wait_for(process_) == 0;
}

void Encode::check(const Encoder& encoder, std::string_view advice) {
  if (feeding_.valid()) feeding_.get();
  // The terminal's Ctrl-C reaches FFmpeg too, and that is no failure of the encoder.
  video::Checkpoint::pass();
  const std::string log = contents_of(log_.path());
  if (const int status = process_.exit_status().value(); status != 0)
    fail(kEncoderFailed, encoder.name, status, command_line(), error_lines(), advice);
  const std::string name = encoder.setting_name();
  if (log.find(fmt::format("AVOption {} (", name.substr(0, name.find(':')))) != std::string::npos)
    fail(kSettingUnused, encoder.name, encoder.flags.front());
}

}  // namespace lockstep::search
