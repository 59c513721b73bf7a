#include "app/options/command_line.h"

#include <algorithm>
#include <array>

#include "app/options/flag_parser.h"
#include "app/options/messages.h"
#include "app/options/search_flags.h"
#include "core/usage_error.h"

namespace lockstep::options {
namespace {

enum class Accepted { kAll, kForMerge, kOptions };

bool is_option(const FlagGroup& group, const Flag& flag) {
  constexpr std::array<std::string_view, 5> kOthers{"reference", "distorted", "chunk", "range",
                                                    "list-devices"};
  return group.for_merge ? flag.name == "strict" : std::ranges::count(kOthers, flag.name) == 0;
}

void refuse_as_option(Arguments& /*to*/, const char* /*value*/) {
  fail_usage("only the vmaf command takes it; here the flags say how to score, not what or where to");
}

void refuse_in_merge(Arguments& /*to*/, const char* /*value*/) {
  fail_usage("the chunks settle that; vmaf merge takes only the flags for output and reports");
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
    fail_usage("raw video needs all of --width, --height, --pixel_format and --bitdepth");
  }
  return std::nullopt;
}

void complete(Arguments& arguments) {
  video::InputSettings& input = arguments.input;
  input.raw_format = raw_format(arguments.raw);
  input.crop |= input.crop_offset.has_value();
  // As in libvmaf, -1 stands for as many as there can be.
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
    fail_usage("--maps needs the name of a folder");
  if (reports.gates.baseline && reports.gates.drops.empty())
    fail_usage("--baseline needs the largest drop that is allowed, as in --max_drop 0.5");
  if (!reports.gates.baseline && !reports.gates.drops.empty())
    fail_usage("--max_drop needs the summary of an earlier run, as in --baseline summary.json");
}

}  // namespace

Arguments parse_search_subcommand(Action subcommand, std::vector<std::string> words) {
  std::vector<Flag> flags;
  for (const FlagGroup& group : search_flag_groups(subcommand))
    flags.insert(flags.end(), group.flags.begin(), group.flags.end());
  Arguments arguments;
  arguments.action = arguments.subcommand = subcommand;
  FlagParser(std::move(flags)).parse(std::move(words), arguments);
  if (arguments.action != subcommand) return arguments;
  check_search_flags(arguments);
  complete(arguments);
  return arguments;
}

Arguments parse_command_line(int argc, char** argv) {
  if (const std::optional<Action> subcommand = search_subcommand(argc > 1 ? argv[1] : ""))
    return parse_search_subcommand(*subcommand, {argv + 2, argv + argc});
  const bool merging = argc > 1 && argv[1] == std::string_view("merge");
  Arguments arguments;
  if (merging) arguments.action = Action::kMerge;
  parser_for(merging ? Accepted::kForMerge : Accepted::kAll)
      .parse({argv + std::min(argc, merging ? 2 : 1), argv + argc}, arguments);
  if (arguments.action == Action::kMerge && arguments.parts.empty())
    fail_usage("vmaf merge needs chunk files");
  if (arguments.action == Action::kScore || arguments.action == Action::kMerge)
    check_reports(arguments.reports);
  if (arguments.action != Action::kScore) return arguments;

  if (arguments.input.reference.empty()) fail_usage(kMissingVideo, "reference", "-r");
  if (arguments.input.distorted.empty()) fail_usage(kMissingVideo, "distorted", "-d");
  complete(arguments);
  return arguments;
}

Arguments parse_options(std::vector<std::string> words) {
  // Making the parser takes as long as scoring a few small frames, which a caller may do in a loop.
  static const FlagParser parser = parser_for(Accepted::kOptions);
  Arguments arguments;
  parser.parse(std::move(words), arguments);
  complete(arguments);
  return arguments;
}

}  // namespace lockstep::options
