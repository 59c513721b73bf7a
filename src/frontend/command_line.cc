#include "frontend/command_line.h"

#include <getopt.h>

#include <algorithm>
#include <array>
#include <deque>

#include "core/nearest_name.h"
#include "core/usage_error.h"
#include "frontend/flags.h"

namespace lockstep::frontend {
namespace {

// What getopt_long returns besides a flag's code.
constexpr int kStrayWord = 1;
constexpr int kMissingValue = ':';
constexpr int kIgnoredLetter = 'c';  // libvmaf takes it, with a value, and does nothing
constexpr int kFirstLongCode = 256;

enum class Accepted { kAll, kForMerge, kOptions };

bool is_option(const FlagGroup& group, const Flag& flag) {
  constexpr std::array<std::string_view, 5> kOthers{"reference", "distorted", "chunk", "range",
                                                    "list-devices"};
  return group.for_merge ? flag.name == "strict" : std::ranges::count(kOthers, flag.name) == 0;
}

class Parser {
 public:
  explicit Parser(Accepted accepted)
      : action_(accepted == Accepted::kForMerge ? Action::kMerge : Action::kScore),
        forgiving_(accepted != Accepted::kOptions) {
    for (FlagGroup& group : flag_groups()) {
      for (Flag& flag : group.flags) {
        if (accepted == Accepted::kForMerge && !group.for_merge) flag.apply = refuse_in_merge;
        if (accepted == Accepted::kOptions && !is_option(group, flag)) flag.apply = refuse_as_option;
        flags_.push_back(std::move(flag));
      }
    }
    for (const Flag& flag : flags_) {
      add_long_name(flag.name, flag);
      if (flag.origin == Flag::Origin::kLibvmaf) keep_abbreviations(flag);
      if (flag.letter != 0) letters_ += fmt::format("{}{}", flag.letter, flag.value.empty() ? "" : ":");
    }
    long_options_.push_back({});
  }

  Arguments parse(int argc, char** argv) const {
    Arguments arguments;
    arguments.action = action_;
    optind = 0;  // starts getopt afresh
    while (arguments.action == action_) {
      const int word = std::max(optind, 1);
      const int code = getopt_long(argc, argv, letters_.c_str(), long_options_.data(), nullptr);
      if (code == -1) break;
      if (const Flag* flag = find(code)) {
        if (optarg == nullptr && flag->value.starts_with('[')) optarg = take_optional_value(argc, argv);
        apply(*flag, arguments);
      } else if (code == kMissingValue) {
        fail_usage("{} needs a value", argv[word]);
      } else if (code == kStrayWord) {
        take_stray(optarg, arguments);
      } else if (code != kIgnoredLetter) {
        arguments.warnings.push_back(describe_unknown(argv[word]));
      }
    }
    for (const char* word : std::span(argv + std::min(optind, argc), argv + argc))
      take_stray(word, arguments);
    return arguments;
  }

 private:
  static void refuse_as_option(Arguments& /*to*/, const char* /*value*/) {
    fail_usage("only the vmaf command takes it; here the flags say how to score, not what or where to");
  }

  static void refuse_in_merge(Arguments& /*to*/, const char* /*value*/) {
    fail_usage("the chunks settle that; vmaf merge takes only the flags for output and reports");
  }

  int code_of(const Flag& flag) const {
    return flag.letter != 0 ? flag.letter : kFirstLongCode + static_cast<int>(&flag - flags_.data());
  }

  const Flag* find(int code) const {
    const auto found = std::ranges::find_if(flags_, [&](const Flag& flag) { return code_of(flag) == code; });
    return found == flags_.end() ? nullptr : &*found;
  }

  void add_long_name(std::string_view name, const Flag& flag) {
    const int value = flag.value.starts_with('[') ? optional_argument : required_argument;
    long_options_.push_back({long_names_.emplace_back(name).c_str(), flag.value.empty() ? no_argument : value,
                             nullptr, code_of(flag)});
  }

  // getopt_long itself takes one only after an equals sign.
  static char* take_optional_value(int argc, char** argv) {
    return optind < argc && (argv[optind][0] != '-' || argv[optind][1] == '\0') ? argv[optind++] : nullptr;
  }

  // What libvmaf took for this flag, such as --b for --bitdepth, must not turn ambiguous through later flags.
  void keep_abbreviations(const Flag& flag) {
    for (size_t length = 1; length < flag.name.size(); ++length) {
      const std::string_view prefix = std::string_view(flag.name).substr(0, length);
      const auto matches = [&](Flag::Origin origin) {
        return std::ranges::count_if(flags_, [&](const Flag& other) {
          return other.origin == origin && other.name.starts_with(prefix);
        });
      };
      if (matches(Flag::Origin::kLibvmaf) == 1 && matches(Flag::Origin::kLater) > 0)
        add_long_name(prefix, flag);
    }
  }

  static void apply(const Flag& flag, Arguments& arguments) {
    try {
      flag.apply(arguments, optarg);
    } catch (const std::runtime_error& error) {
      fail_usage("--{}: {}", flag.name, error.what());
    }
  }

  // The command's warning, or else a refusal.
  std::string ignore(std::string_view what, std::string_view why = "") const {
    if (!forgiving_) fail_usage("{} is refused{}", what, why);
    return fmt::format("{} is ignored{}", what, why);
  }

  void take_stray(std::string_view word, Arguments& arguments) const {
    if (action_ == Action::kMerge) {
      arguments.parts.emplace_back(word);
    } else {
      arguments.warnings.push_back(ignore(fmt::format("\"{}\" belongs to no flag and", word)));
    }
  }

  std::string describe_unknown(std::string_view word) const {
    if (!word.starts_with("--")) return ignore(fmt::format("unknown flag -{}", static_cast<char>(optopt)));
    if (const Flag* flag = find(optopt))
      return ignore(word, fmt::format(", since --{} takes no value", flag->name));
    std::vector<std::string_view> names;
    names.reserve(flags_.size());
    for (const Flag& flag : flags_) names.emplace_back(flag.name);
    word = word.substr(0, word.find('='));
    return ignore(fmt::format("unknown flag {}", word),
                  fmt::format("; the nearest is --{}", nearest_name(word.substr(2), names)));
  }

  Action action_;
  bool forgiving_;
  std::vector<Flag> flags_;
  std::deque<std::string> long_names_;
  std::vector<option> long_options_;
  std::string letters_ = "-:c:";  // words come in order, and getopt prints nothing
};

std::optional<Format> raw_format(const RawFlags& raw) {
  if (raw.width && raw.height && raw.chroma && raw.depth)
    return Format{*raw.width, *raw.height, *raw.depth, *raw.chroma};
  if (raw.width || raw.height || raw.chroma || raw.depth) {
    fail_usage("raw video needs all of --width, --height, --pixel_format and --bitdepth");
  }
  return std::nullopt;
}

void complete(Arguments& arguments) {
  arguments.input.raw_format = raw_format(arguments.raw);
  if (arguments.models.empty() && arguments.predict) {
    arguments.models.push_back({.version = std::string(Model::kDefaultVersion)});
  }
}

}  // namespace

Arguments parse_command_line(int argc, char** argv) {
  const bool merging = argc > 1 && argv[1] == std::string_view("merge");
  Arguments arguments = merging ? Parser(Accepted::kForMerge).parse(argc - 1, argv + 1)
                                : Parser(Accepted::kAll).parse(argc, argv);
  if (arguments.action == Action::kMerge && arguments.parts.empty())
    fail_usage("vmaf merge needs chunk files");
  if (arguments.action != Action::kScore) return arguments;

  // A mistyped flag is the likely reason why one is missing.
  const std::string hint = arguments.warnings.empty() ? "" : fmt::format(" ({})", arguments.warnings.front());
  if (arguments.input.reference.empty()) fail_usage("the reference video is missing: give -r FILE{}", hint);
  if (arguments.input.distorted.empty()) fail_usage("the distorted video is missing: give -d FILE{}", hint);
  complete(arguments);
  return arguments;
}

Arguments parse_options(std::vector<std::string> words) {
  words.insert(words.begin(), "vmaf");
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  Arguments arguments = Parser(Accepted::kOptions).parse(static_cast<int>(words.size()), argv.data());
  complete(arguments);
  return arguments;
}

}  // namespace lockstep::frontend
