#include "cli/command_line.h"

#include <getopt.h>

#include <algorithm>
#include <deque>

#include "cli/flags.h"
#include "core/nearest_name.h"
#include "core/usage_error.h"

namespace lockstep::cli {
namespace {

// What getopt_long returns besides a flag's code.
constexpr int kStrayWord = 1;
constexpr int kMissingValue = ':';
constexpr int kIgnoredLetter = 'c';  // libvmaf takes it, with a value, and does nothing
constexpr int kFirstLongCode = 256;

class Parser {
 public:
  explicit Parser(Action action) : action_(action) {
    for (FlagGroup& group : flag_groups()) {
      for (Flag& flag : group.flags) {
        if (action == Action::kMerge && !group.for_merge) flag.apply = refuse_in_merge;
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
    while (arguments.action == action_) {
      const int word = optind;
      const int code = getopt_long(argc, argv, letters_.c_str(), long_options_.data(), nullptr);
      if (code == -1) break;
      if (const Flag* flag = find(code)) {
        if (optarg == nullptr && flag->value.starts_with('[')) optarg = take_optional_value(argc, argv);
        apply(*flag, arguments);
      } else if (code == kMissingValue) {
        fail_usage("{} needs a value", argv[word]);
      } else if (code == kStrayWord && action_ == Action::kMerge) {
        arguments.parts.emplace_back(optarg);
      } else if (code == kStrayWord) {
        arguments.warnings.push_back(fmt::format("\"{}\" belongs to no flag and is ignored", optarg));
      } else if (code != kIgnoredLetter) {
        arguments.warnings.push_back(describe_unknown(argv[word]));
      }
    }
    if (action_ == Action::kMerge) arguments.parts.insert(arguments.parts.end(), argv + optind, argv + argc);
    return arguments;
  }

 private:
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

  std::string describe_unknown(std::string_view word) const {
    if (!word.starts_with("--")) return fmt::format("unknown flag -{} is ignored", static_cast<char>(optopt));
    if (const Flag* flag = find(optopt))
      return fmt::format("{} is ignored, since --{} takes no value", word, flag->name);
    std::vector<std::string_view> names;
    names.reserve(flags_.size());
    for (const Flag& flag : flags_) names.emplace_back(flag.name);
    word = word.substr(0, word.find('='));
    return fmt::format("unknown flag {} is ignored; the nearest is --{}", word,
                       nearest_name(word.substr(2), names));
  }

  Action action_;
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

}  // namespace

Arguments parse_command_line(int argc, char** argv) {
  const bool merging = argc > 1 && argv[1] == std::string_view("merge");
  Arguments arguments =
      merging ? Parser(Action::kMerge).parse(argc - 1, argv + 1) : Parser(Action::kScore).parse(argc, argv);
  if (arguments.action == Action::kMerge && arguments.parts.empty())
    fail_usage("vmaf merge needs chunk files");
  if (arguments.action != Action::kScore) return arguments;

  // A mistyped flag is the likely reason why one is missing.
  const std::string hint = arguments.warnings.empty() ? "" : fmt::format(" ({})", arguments.warnings.front());
  if (arguments.input.reference.empty()) fail_usage("the reference video is missing: give -r FILE{}", hint);
  if (arguments.input.distorted.empty()) fail_usage("the distorted video is missing: give -d FILE{}", hint);
  arguments.input.raw_format = raw_format(arguments.raw);
  if (arguments.models.empty() && arguments.predict) {
    arguments.models.push_back({.version = std::string(Model::kDefaultVersion)});
  }
  return arguments;
}

}  // namespace lockstep::cli
