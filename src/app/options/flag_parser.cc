#include "app/options/flag_parser.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

#include "app/options/messages.h"
#include "core/nearest_name.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace lockstep::options {
namespace {

// getopt_long returns the first three in place of a flag's code. The codes of flags without a letter start
// above those of all letters.
constexpr int kWordWithoutFlag = 1;
constexpr int kValueMissing = ':';
constexpr int kUnknown = '?';
constexpr int kFirstLongCode = 256;

// In UTF-8, the en dash and the em dash start alike.
constexpr std::string_view kLongDashStart = "\xe2\x80";
constexpr size_t kLongDashBytes = 3;

// A word with more typos than one in this many letters was probably not meant as a flag.
constexpr size_t kLettersPerTypo = 4;

std::string with_underscores(std::string_view name) {
  std::string plain(name);
  std::ranges::replace(plain, '-', '_');
  return plain;
}

// Returns the flag's name in a word: fail_below for --fail-below=90.
std::string name_in(std::string_view word) {
  word.remove_prefix(std::min(word.find_first_not_of('-'), word.size()));
  return with_underscores(word.substr(0, word.find('=')));
}

void apply(const Flag& flag, const char* value, Arguments& arguments) {
  try {
    flag.apply(arguments, value);
  } catch (const std::runtime_error& error) {
    fail_usage(kInvalidValue, flag.name, error.what());
  }
}

// Reads the optional value of a switch, as in --align=1. Applying a switch cannot be undone, so `turned_on`
// remembers the applied ones, and a later "false" for one of them is refused.
bool switch_is_on(const Flag& flag, const char* value, std::set<const Flag*>& turned_on) {
  const std::optional<bool> on = value != nullptr ? parse_switch(value) : true;
  if (!on)
    fail_usage(kInvalidValue, flag.name, fmt::format("takes no value but true or false, not \"{}\"", value));
  if (*on) turned_on.insert(&flag);
  if (!*on && turned_on.contains(&flag))
    fail_usage(kInvalidValue, flag.name, "is given as both true and false; keep one of them");
  return *on;
}

}  // namespace

FlagParser::FlagParser(std::vector<Flag> flags) : flags_(std::move(flags)) {
  for (const Flag& flag : flags_) {
    add_long_name(flag.name, flag);
    add_abbreviations(flag);
    if (flag.letter != 0) letters_ += fmt::format("{}{}", flag.letter, flag.value.empty() ? "" : ":");
  }
  long_options_.push_back({});
}

void FlagParser::parse(std::vector<std::string> words, Arguments& arguments) const {
  words.insert(words.begin(), "vmaf");
  const auto count = static_cast<int>(words.size());
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });

  const Flag* previous = nullptr;
  std::set<const Flag*> turned_on;
  optind = 0;  // Zero makes getopt forget the previous command line.
  for (const Action action = arguments.action; arguments.action == action;) {
    const int index = std::max(optind, 1);
    const std::string typed = index < count ? words[index] : "";
    check_dashes(typed);
    if (typed.starts_with("--"))
      std::replace(argv[index] + 2, argv[index] + std::min(typed.find('='), typed.size()), '-', '_');

    const int code = getopt_long(count, argv.data(), letters_.c_str(), long_options_.data(), nullptr);
    if (code == -1) {
      for (const char* word : std::span(argv).subspan(optind, count - optind))
        take_operand(word, previous, arguments);
      return;
    }
    if (code == kUnknown) refuse_unknown(typed);
    if (code == kWordWithoutFlag) {
      take_operand(optarg, previous, arguments);
      continue;
    }
    const char* value = optarg;
    // A forgotten value must not swallow the next flag.
    if (code == kValueMissing || (value == argv[optind - 1] && looks_like_flag(value))) {
      if (typed == "-h") fail_usage(kHeightWithoutValue, typed);
      fail_usage(kMissingValue, typed);
    }
    previous = find(code);
    if (previous == nullptr || (previous->value.empty() && !switch_is_on(*previous, value, turned_on)))
      continue;
    // getopt_long takes an optional value only after an equals sign.
    if (value == nullptr && previous->value.starts_with('[') && optind < count &&
        (words[optind] == "-" || !words[optind].starts_with('-')))
      value = argv[optind++];
    apply(*previous, value, arguments);
  }
}

int FlagParser::code_of(const Flag& flag) const {
  return flag.letter != 0 ? flag.letter : kFirstLongCode + static_cast<int>(&flag - flags_.data());
}

const Flag* FlagParser::find(int code) const {
  const auto found = std::ranges::find_if(flags_, [&](const Flag& flag) { return code_of(flag) == code; });
  return found == flags_.end() ? nullptr : &*found;
}

void FlagParser::add_long_name(std::string_view name, const Flag& flag) {
  const bool optional = flag.value.empty() || flag.value.starts_with('[');
  long_options_.push_back({long_names_.emplace_back(with_underscores(name)).c_str(),
                           optional ? optional_argument : required_argument, nullptr, code_of(flag)});
}

// getopt refuses a prefix that fits several flags. Giving it to the oldest of them, as a name of its own,
// keeps a new flag from breaking a script that abbreviates an old one.
void FlagParser::add_abbreviations(const Flag& flag) {
  for (size_t length = 1; length < flag.name.size(); ++length) {
    const std::string_view prefix = std::string_view(flag.name).substr(0, length);
    const auto shares_prefix = [&](const Flag& other) {
      return &other != &flag && other.name.starts_with(prefix) &&
             (other.origin <= flag.origin || other.name == prefix);
    };
    if (std::ranges::none_of(flags_, shares_prefix)) add_long_name(prefix, flag);
  }
}

std::string_view FlagParser::nearest_flag(std::string_view name) const {
  std::vector<std::string_view> names;
  names.reserve(flags_.size());
  for (const Flag& flag : flags_) names.emplace_back(flag.name);
  return nearest_name(lower_case(name), names);
}

bool FlagParser::looks_like_flag(std::string_view word) const {
  return (word.size() > 2 && word.starts_with("--")) ||
         (word.size() == 2 && word[0] == '-' && find(word[1]) != nullptr);
}

// getopt would read -csv as the letter c with the value "sv".
void FlagParser::check_dashes(std::string_view word) const {
  if (!word.starts_with('-') || word.starts_with("--")) return;
  for (const Flag& flag : flags_) {
    if (with_underscores(flag.name) == name_in(word)) fail_usage(kOneDash, word, flag.name);
  }
}

void FlagParser::refuse_unknown(std::string_view word) const {
  if (!word.starts_with("--")) fail_usage(kUnknownLetter, std::string(1, static_cast<char>(optopt)), word);
  const std::string name = name_in(word);
  word = word.substr(0, word.find('='));
  std::vector<std::string_view> candidates;
  for (const Flag& flag : flags_) {
    if (flag.name.starts_with(name)) candidates.emplace_back(flag.name);
  }
  if (candidates.size() > 1) fail_usage(kAmbiguousFlag, word, fmt::to_string(fmt::join(candidates, ", --")));
  for (const FlagGroup& group : flag_groups()) {
    if (std::ranges::count(group.flags, name, &Flag::name) > 0) fail_usage(kFlagOfScoring, word);
  }
  fail_usage(kUnknownFlag, word, nearest_flag(name));
}

// Handles a word that is neither a flag nor its value. Several may follow -d, as a shell's pattern gives
// them.
void FlagParser::take_operand(const char* word, const Flag* previous, Arguments& arguments) const {
  if (arguments.action == Action::kMerge) {
    arguments.parts.emplace_back(word);
  } else if (arguments.action == Action::kCompare) {
    arguments.search.summaries.emplace_back(word);
  } else if (previous != nullptr && previous->letter == 'd') {
    apply(*previous, word, arguments);
  } else {
    // A word processor turns two hyphens into a long dash, and people forget them altogether.
    std::string_view letters = word;
    if (letters.starts_with(kLongDashStart)) letters.remove_prefix(std::min(kLongDashBytes, letters.size()));
    const std::string_view nearest = nearest_flag(name_in(letters));
    const bool close = edit_distance(name_in(letters), nearest) <= nearest.size() / kLettersPerTypo;
    fail_usage(kStrayWord, word, close ? fmt::format(". The nearest flag is --{}", nearest) : "");
  }
}

}  // namespace lockstep::options
