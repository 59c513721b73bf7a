// Parses command lines, and what a search reads from FFmpeg. Nothing that they ask for is done.
#include "app/options/command_line.h"
#include "app/options/rendition_paths.h"
#include "app/search/ffmpeg_program.h"
#include "app/search/shell_words.h"
#include "app/search/user_arguments.h"
#include "fuzz/fuzzer.h"
#include "fuzz/scratch.h"

namespace lockstep::fuzz {
namespace {

// Each line is a word. A zero byte ends them all, since no command line can have one.
std::vector<std::string> words_of(std::string_view bytes) {
  std::vector<std::string> words;
  for (bytes = bytes.substr(0, bytes.find('\0')); !bytes.empty();) words.emplace_back(take_part(bytes, "\n"));
  return words;
}

void try_encoder_arguments(const search::Request& request) {
  const search::UserArguments given(request.encoder_args, search::encoder_for(request));
  given.change_frames();
  given.dependent_on_time();
  given.limit_bitrate();
  search::join_words(given.options());
}

void try_command_line(std::vector<std::string> words) {
  words.insert(words.begin(), "vmaf");
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  const options::Arguments arguments =
      options::parse_command_line(static_cast<int>(words.size()), argv.data());
  if (!arguments.search.encoder.empty()) try_encoder_arguments(arguments.search);
  // The command has opened the videos before it names their logs, so none has an empty path by then.
  if (arguments.output && std::ranges::count(arguments.input.distorted, "") == 0)
    options::rendition_paths("-o", *arguments.output, arguments.input.distorted);
}

void try_ffmpeg_output(const std::string& text) {
  search::video_encoders_in(text);
  search::libavformat_version(text);
  search::error_lines_in(text);
}

}  // namespace

// Making the command's parser takes far longer than using it, so the values with the richest syntax also get
// a direct way in.
void try_input(std::string_view bytes) {
  switch (take_byte(bytes)) {
    case 'c': return try_command_line(words_of(bytes));
    case 'o': options::parse_options(words_of(bytes)); return;
    case 'l': report::Limit::parse(bytes, report::Threshold::Side::kBelow); return;
    case 'e':
      return try_encoder_arguments({.encoder = "libx264", .encoder_args = search::split_words(bytes)});
    case 'f': return try_ffmpeg_output(std::string(bytes));
    default: return;
  }
}

}  // namespace lockstep::fuzz
