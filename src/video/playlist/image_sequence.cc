#include <algorithm>
#include <filesystem>
#include <map>

#include "core/fail.h"
#include "core/parse_exactly.h"
#include "video/playlist/formats.h"
#include "video/playlist/messages.h"

namespace lockstep::playlist {
namespace {

namespace fs = std::filesystem;

struct Pattern {
  std::string before;
  // Numbers with fewer digits are padded with zeros.
  int digits = 1;
  std::string after;

  std::string name(uint64_t number) const { return fmt::format("{}{:0{}}{}", before, number, digits, after); }

  // Returns the number in a file's name, however it is padded.
  std::optional<uint64_t> number_of(std::string_view file) const {
    if (file.size() <= before.size() + after.size() || !file.starts_with(before) || !file.ends_with(after))
      return std::nullopt;
    return parse_exactly<uint64_t>(file.substr(before.size(), file.size() - before.size() - after.size()));
  }
};

std::optional<Pattern> pattern_of(const std::string& path) {
  const std::string name = fs::path(path).filename().string();
  for (size_t percent = 0; (percent = name.find('%', percent)) != std::string::npos; ++percent) {
    const size_t end = name.find_first_not_of("0123456789", percent + 1);
    if (end == std::string::npos || name[end] != 'd') continue;
    const int digits = parse_exactly<uint8_t>(name.substr(percent + 1, end - percent - 1)).value_or(1);
    return Pattern{name.substr(0, percent), digits, name.substr(end + 1)};
  }
  return std::nullopt;
}

}  // namespace

bool is_image_pattern(const std::string& path) { return pattern_of(path).has_value(); }

Variant read_image_sequence(const std::string& pattern) {
  const Pattern names = pattern_of(pattern).value();
  const fs::path folder = fs::path(pattern).parent_path();
  std::vector<uint64_t> numbers;
  std::map<uint64_t, std::string> padded_otherwise;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
    const std::string file = entry.path().filename().string();
    const std::optional<uint64_t> number = names.number_of(file);
    if (!number) continue;
    if (names.name(*number) == file) {
      numbers.push_back(*number);
    } else {
      padded_otherwise[*number] = entry.path().string();
    }
  }
  if (numbers.empty()) fail(kNoImages, pattern);
  std::ranges::sort(numbers);
  // A wrong padding can fit part of a sequence: among 0001 to 1200, %d fits only those from 1000 on.
  if (const auto before = padded_otherwise.find(numbers.front() - 1); before != padded_otherwise.end())
    fail(kOtherPadding, pattern, numbers.front(), before->second);

  Variant sequence{.path = pattern};
  for (const uint64_t number : numbers) {
    const uint64_t due = numbers.front() + sequence.periods.size();
    const std::string path = (folder / names.name(due)).string();
    if (number != due) fail(kGapInSequence, pattern, path, numbers.back());
    sequence.periods.push_back({.segments = {{path}}});
  }
  return sequence;
}

}  // namespace lockstep::playlist
