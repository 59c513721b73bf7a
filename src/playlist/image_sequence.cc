#include <algorithm>
#include <filesystem>

#include "core/fail.h"
#include "core/parse_exactly.h"
#include "playlist/formats.h"
#include "playlist/messages.h"

namespace lockstep::playlist {
namespace {

namespace fs = std::filesystem;

struct Pattern {
  std::string before;
  int digits = 1;  // numbers with fewer get zeros in front
  std::string after;

  std::string name(uint64_t number) const { return fmt::format("{}{:0{}}{}", before, number, digits, after); }

  std::optional<uint64_t> number_of(std::string_view file) const {
    if (file.size() <= before.size() + after.size()) return std::nullopt;
    const auto number =
        parse_exactly<uint64_t>(file.substr(before.size(), file.size() - before.size() - after.size()));
    return number && name(*number) == file ? number : std::nullopt;
  }
};

std::optional<Pattern> pattern_of(const std::string& path) {
  const std::string name = fs::path(path).filename();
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
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
    if (const auto number = names.number_of(entry.path().filename().string())) numbers.push_back(*number);
  }
  if (numbers.empty()) fail(kNoImages, pattern);
  std::ranges::sort(numbers);

  Variant sequence{.path = pattern};
  for (const uint64_t number : numbers) {
    const uint64_t due = numbers.front() + sequence.periods.size();
    const std::string path = folder / names.name(due);
    if (number != due) fail(kGapInSequence, pattern, path, numbers.back());
    sequence.periods.push_back({.segments = {{path}}});
  }
  return sequence;
}

}  // namespace lockstep::playlist
