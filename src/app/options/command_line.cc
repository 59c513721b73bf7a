#include "app/options/command_line.h"

#include <algorithm>
#include <array>

#include "app/options/flag_parser.h"
#include "app/options/messages.h"
#include "app/options/parity_flags.h"
#include "app/options/search_flags.h"
#include "app/options/subcommands.h"
#include "core/nearest_name.h"
#include "core/usage_error.h"

namespace lockstep::options {
namespace {

enum class Accepted { kAll, kForMerge, kOptions };

bool is_option(const FlagGroup& group, const Flag& flag) {
  constexpr std::array<std::string_view, 5> kCommandOnly{"reference", "distorted", "chunk", "range",
                                                         "list-devices"};
  return group.for_merge ? flag.name == "strict" : std::ranges::count(kCommandOnly, flag.name) == 0;
}

void refuse_as_option(Arguments& /*to*/, const char* /*value*/) {
  fail_usage(
      "only the vmaf command takes it, so leave it out; here the flags say how to score, and "
      "the function's own arguments name the videos and the outputs");
}

void refuse_in_merge(Arguments& /*to*/, const char* /*value*/) {
  fail_usage(
      "the chunks settle that, so give it when you make them; vmaf merge takes only the flags for output and "
      "reports");
}

// Flags that are not accepted stay known, so that they are refused with a reason.
FlagParser parser_for(Accepted accepted) {
  std::vector<Flag> flags;
  for (FlagGroup& group : flag_groups()) {
    for (Flag& flag : group.flags) {
      if (accepted == Accepted::kForMerge && !group.for_merge) flag.apply = refuse_in_merge;
      if (accepted == Accepted::kOptions && !is_option(group, flag)) flag.apply = refuse_as_option;
      flags.push_back(std::move(flag));
    }
  }
  return FlagParser(std::move(flags));
}

std::optional<Format> raw_format(const RawFlags& raw) {
  if (raw.width && raw.height && raw.chroma && raw.depth)
    return Format{*raw.width, *raw.height, *raw.depth, *raw.chroma};
  if (raw.width || raw.height || raw.chroma || raw.depth) {
    fail_usage(
        "raw video needs all of --width, --height, --pixel_format and --bitdepth, as in -w 1920 -h 1080 -p "
        "420 -b 8");
  }
  return std::nullopt;
}

void apply_defaults(Arguments& arguments) {
  video::InputSettings& input = arguments.input;
  input.raw_format = raw_format(arguments.raw);
  input.crop |= input.crop_offset.has_value();
  // As in libvmaf, a count of -1 means all frames, and skipping them all would leave nothing to score.
  for (const video::Length& skip : {input.skip_reference, input.skip_distorted}) {
    if (skip.frames == UINT32_MAX)
      fail_usage("--frame_skip_ref and --frame_skip_dist cannot skip all frames; give a count or a time");
  }
  if (arguments.models.empty() && arguments.predict) {
    arguments.models.push_back({.version = std::string(Model::kDefaultVersion), .is_default = true});
  }
}

void check_reports(const ReportRequest& reports) {
  constexpr size_t kMostShown = 100;
  if (!reports.shown.empty() && !reports.shows_frames())
    fail_usage("--show needs --html FILE or --maps FOLDER");
  if (reports.shown.size() > kMostShown)
    fail_usage("--show takes at most {} frames, not {}", kMostShown, reports.shown.size());
  if (reports.maps && (reports.maps->empty() || reports.maps == "-"))
    fail_usage("--maps needs the name of a folder, as in --maps heat_maps");
  if (reports.gates.baseline && reports.gates.drops.empty())
    fail_usage("--baseline needs the largest drop that is allowed, as in --max_drop 0.5");
  if (!reports.gates.baseline && !reports.gates.drops.empty())
    fail_usage("--max_drop needs the summary of an earlier run, as in --baseline summary.json");
}

// The action of the result differs from `subcommand` if a flag such as --help has replaced it.
Arguments parse_own_flags(Action subcommand, std::vector<std::string> words) {
  std::vector<Flag> flags;
  for (const FlagGroup& group : flag_groups_of(subcommand))
    flags.insert(flags.end(), group.flags.begin(), group.flags.end());
  Arguments arguments;
  arguments.action = subcommand;
  FlagParser(std::move(flags)).parse(std::move(words), arguments);
  return arguments;
}

Arguments parse_parity(std::vector<std::string> words) {
  Arguments arguments = parse_own_flags(Action::kParity, std::move(words));
  if (arguments.action == Action::kParity) check_parity_flags(arguments);
  return arguments;
}

Arguments parse_merge(std::vector<std::string> words) {
  Arguments arguments;
  arguments.action = Action::kMerge;
  parser_for(Accepted::kForMerge).parse(std::move(words), arguments);
  if (arguments.action != Action::kMerge) return arguments;
  if (arguments.parts.empty())
    fail_usage("vmaf merge needs chunk files, as in vmaf merge first.chunk rest.chunk");
  check_reports(arguments.reports);
  return arguments;
}

Arguments parse_help(const std::vector<std::string>& words) {
  if (words.size() > 1) fail_usage("vmaf help takes one topic at a time, as in vmaf help inputs");
  Arguments arguments;
  arguments.action = Action::kHelp;
  if (!words.empty() && words.front() != "--help") arguments.help_topic = words.front();
  return arguments;
}

void refuse_mistyped_subcommand(std::string_view first_word) {
  constexpr size_t kMostTypos = 2;
  if (first_word.starts_with('-')) return;
  for (const Subcommand& subcommand : kSubcommands) {
    if (edit_distance(first_word, subcommand.name) <= kMostTypos)
      fail_usage(kUnknownSubcommand, first_word, subcommand.name);
  }
}

Arguments parse_scoring(std::vector<std::string> words) {
  if (!words.empty()) refuse_mistyped_subcommand(words.front());
  if (words.size() == 2 && words[0] == "--help" && !words[1].starts_with('-')) return parse_help({words[1]});
  Arguments arguments;
  parser_for(Accepted::kAll).parse(std::move(words), arguments);
  if (arguments.action != Action::kScore) return arguments;
  check_reports(arguments.reports);
  if (arguments.input.reference.empty()) fail_usage(kMissingVideo, "reference", "-r");
  if (arguments.input.distorted.empty()) fail_usage(kMissingVideo, "distorted", "-d");
  apply_defaults(arguments);
  return arguments;
}

}  // namespace

Arguments parse_search_subcommand(Action subcommand, std::vector<std::string> words) {
  Arguments arguments = parse_own_flags(subcommand, std::move(words));
  if (arguments.action != subcommand) return arguments;
  check_search_flags(arguments);
  apply_defaults(arguments);
  return arguments;
}

Arguments parse_command_line(int argc, char** argv) {
  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  const Action subcommand = subcommand_named(words.empty() ? "" : words.front());
  if (subcommand == Action::kScore) return parse_scoring(std::move(words));
  words.erase(words.begin());
  if (subcommand == Action::kHelp) return parse_help(words);
  if (subcommand == Action::kMerge) return parse_merge(std::move(words));
  if (subcommand == Action::kParity) return parse_parity(std::move(words));
  return parse_search_subcommand(subcommand, std::move(words));
}

Arguments parse_options(std::vector<std::string> words) {
  // Making the parser takes as long as scoring a few small frames, which a caller may do in a loop.
  static const FlagParser parser = parser_for(Accepted::kOptions);
  Arguments arguments;
  parser.parse(std::move(words), arguments);
  apply_defaults(arguments);
  return arguments;
}

}  // namespace lockstep::options
