#include "app/options/search_flags.h"

#include <cmath>
#include <ranges>

#include "app/options/flag_values.h"
#include "app/options/messages.h"
#include "app/options/subcommands.h"
#include "app/search/shell_words.h"
#include "core/parse_exactly.h"
#include "core/text.h"
#include "core/trimmed.h"

namespace lockstep::options {
namespace {

std::vector<Flag> joined(std::vector<Flag> flags, const std::vector<Flag>& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

std::vector<std::string> items_of(std::string_view list) {
  std::vector<std::string> items;
  for (const auto item : std::views::split(list, ','))
    items.push_back(lower_case(trimmed({item.begin(), item.end()})));
  if (items.empty()) fail_usage("needs at least one value");
  return items;
}

double to_number(std::string_view text) {
  constexpr double kLargest = 1e12;
  const double number = parse_exactly<double>(trimmed(text)).value_or(NAN);
  if (!(std::abs(number) <= kLargest)) fail_usage("must be a number, not \"{}\"", text);
  return number;
}

double to_step(std::string_view text) {
  constexpr double kLeast = 1e-3;
  if (to_number(text) < kLeast) fail_usage("must be at least {}, not {}", kLeast, text);
  return to_number(text);
}

unsigned to_count_between(const char* text, unsigned least, unsigned most) {
  if (to_count(text) < least || to_count(text) > most)
    fail_usage("must be {} to {}, not {}", least, most, text);
  return to_count(text);
}

std::pair<double, double> to_quality_range(std::string_view text) {
  constexpr double kWidest = 10000;
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos)
    fail_usage("must be two settings with a colon between them, as in 18:40, not \"{}\"", text);
  const std::pair range(to_number(text.substr(0, colon)), to_number(text.substr(colon + 1)));
  if (std::abs(range.first - range.second) > kWidest)
    fail_usage("may span at most {}; give a narrower range, such as 18:40", kWidest);
  return range;
}

// A bare 3000 is refused, since FFmpeg would read it as bits and x264 as kilobits.
double to_bitrate(std::string_view text) {
  constexpr double kLeastBare = 50000;
  const double unit = text.ends_with('k') ? 1e3 : (text.ends_with('m') ? 1e6 : 1);
  const double number =
      parse_exactly<double>(trimmed(text.substr(0, text.size() - (unit > 1 ? 1 : 0)))).value_or(NAN);
  if (!std::isfinite(number) || number <= 0 || (unit == 1 && number < kLeastBare))
    fail_usage("each must have a unit, as in 800k,2.5M; \"{}\" is no such bitrate", text);
  return number * unit;
}

video::Size to_ladder_size(std::string text) {
  std::optional<video::Size> size;
  if (text.find('x') != std::string::npos) read_value(text.c_str(), size);
  if (text.ends_with('p')) text.pop_back();
  return size ? *size : video::Size{/*width=*/0, to_side(text.c_str())};
}

Flag target_flag(std::string help) {
  return {"target", 0, "LIMIT", std::move(help), [](Arguments& to, const char* value) {
            to.search.targets.push_back(report::Threshold::parse(value, report::Threshold::Side::kBelow));
          }};
}

std::vector<Flag> source_flags() {
  return {{"reference", 'r', "FILE", "the source video, as one file",
           [](Arguments& to, const char* value) { to.input.reference = value; }},
          {"encoder", 0, "NAME",
           "FFmpeg's name for the encoder, such as libx264, libx265, libsvtav1 or hevc_nvenc",
           [](Arguments& to, const char* value) { to.search.encoder = trimmed(value); }},
          {"encoder_args", 0, "'ARGS'", "further options of FFmpeg, such as '-preset slow'; may repeat",
           [](Arguments& to, const char* value) {
             std::ranges::copy(search::split_words(value), std::back_inserter(to.search.encoder_args));
           }}};
}

std::vector<Flag> own_search_flags() {
  return {target_flag("the score to reach: 93, p5=88, ssimulacra2:80 or butteraugli_3norm:1.5; may repeat"),
          {"encode", 0, "FILE", "make the whole encode, and check its score",
           [](Arguments& to, const char* value) { to.search.encode = value; }},
          {"per_scene", 0, "", "find a setting for each scene",
           [](Arguments& to, const char* /*value*/) { to.search.per_scene = true; }},
          {"zones", 0, "FILE", "with --per_scene, write the settings as Av1an's zones",
           [](Arguments& to, const char* value) { to.search.zones = value; }}};
}

std::vector<Flag> own_ladder_flags() {
  return {target_flag(
              "the top rung's score, which also says which score counts (default: 95, or the grid's best)"),
          {"sizes", 0, "LIST",
           "heights such as 1080,720,540, or WxH (default: 1, 2/3, 1/2, 1/3 and 1/4 of the source)",
           [](Arguments& to, const char* value) {
             for (const std::string& item : items_of(value)) to.search.sizes.push_back(to_ladder_size(item));
           }},
          {"rung_step", 0, "N", "the score from one rung to the next (default: 6 for VMAF)",
           [](Arguments& to, const char* value) { to.search.rung_step = to_step(value); }},
          {"rungs", 0, "N", "propose at most this many rungs (default: 8)",
           [](Arguments& to, const char* value) {
             to.search.rungs = to_count_between(value, /*least=*/1, /*most=*/100);
           }},
          {"bitrates", 0, "LIST", "the best rung within each of these instead, such as 400k,1M,3M",
           [](Arguments& to, const char* value) {
             for (const std::string& item : items_of(value)) to.search.bitrates.push_back(to_bitrate(item));
           }}};
}

std::vector<Flag> probe_flags() {
  return {{"quality_range", 0, "A:B", "the settings to try, such as 18:40",
           [](Arguments& to, const char* value) { to.search.quality_range = to_quality_range(value); }},
          {"quality_step", 0, "N", "the step between the settings to try",
           [](Arguments& to, const char* value) { to.search.quality_step = to_step(value); }},
          {"quality_flag", 0, "NAME", "FFmpeg's option for the setting, such as qp; it needs --quality_range",
           [](Arguments& to, const char* value) {
             to.search.quality_flag = (*value == '-' ? "" : "-") + std::string(value);
           }},
          {"higher_is_better", 0, "", "with --quality_flag, if higher settings give better pictures",
           [](Arguments& to, const char* /*value*/) { to.search.higher_is_better = true; }},
          {"samples", 0, "N",
           "how many short samples stand for the source, or all (default: all up to 1500 frames)",
           [](Arguments& to, const char* value) {
             to.search.samples = value == std::string_view("all")
                                     ? search::Request::kWholeSource
                                     : to_count_between(value, /*least=*/4, /*most=*/10000);
           }},
          {"jobs", 0, "N", "encoders at once (default: one for each four cores, 2 to 8)",
           [](Arguments& to, const char* value) {
             to.search.jobs = to_count_between(value, /*least=*/1, /*most=*/256);
           }},
          {"ffmpeg", 0, "PATH", "the program that encodes (default: ffmpeg)",
           [](Arguments& to, const char* value) { to.search.ffmpeg = value; }},
          {"cache", 0, "FOLDER", "where probes are kept (default: lockstep/probes in your cache folder)",
           [](Arguments& to, const char* value) { to.search.cache = value; }},
          {"no_cache", 0, "", "neither read nor keep cached probes",
           [](Arguments& to, const char* /*value*/) { to.search.cache = ""; }}};
}

std::vector<Flag> compare_flags() {
  return {
      {"anchor", 0, "GROUP", "the group that the others are measured against",
       [](Arguments& to, const char* value) { to.search.anchor = value; }},
      {"group", 0, "RULE",
       "codec (the default), folder, a column of a batch's manifest, or a regular expression for each path",
       [](Arguments& to, const char* value) { to.search.group = value; }},
      {"score", 0, "NAME", "compare only this score; may repeat",
       [](Arguments& to, const char* value) { to.search.scores.emplace_back(value); }}};
}

std::vector<Flag> answer_flags() {
  std::vector<Flag> flags = flags_named({"summary", "html", "quiet", "strict", "help"});
  for (Flag& flag : flags) {
    if (flag.name == "summary") flag.help = "write the answer, and all that it rests on, as JSON";
    if (flag.name == "html") flag.help = "write one page with the curves and the tables";
    if (flag.name == "quiet") flag.help = "no progress bar";
  }
  return flags;
}

}  // namespace

std::optional<Action> search_subcommand(std::string_view word) {
  const Action action = subcommand_named(word);
  const bool is_one = action == Action::kSearch || action == Action::kLadder || action == Action::kCompare;
  return is_one ? std::optional(action) : std::nullopt;
}

std::vector<FlagGroup> search_flag_groups(Action subcommand) {
  if (subcommand == Action::kCompare) return {{"Comparison", compare_flags()}, {"Output", answer_flags()}};
  const bool is_search = subcommand == Action::kSearch;
  return {{is_search ? "Search" : "Ladder",
           joined(source_flags(), is_search ? own_search_flags() : own_ladder_flags())},
          {"Probes, which are the trial encodes", probe_flags()},
          {"Output", answer_flags()},
          {"Scoring", flags_named({"model",
                                   "feature",
                                   "no_prediction",
                                   "width",
                                   "height",
                                   "pixel_format",
                                   "bitdepth",
                                   "stream_ref",
                                   "scaler",
                                   "display",
                                   "crop",
                                   "crop_ref",
                                   "deinterlace",
                                   "as_is",
                                   "no_film_grain",
                                   "color_range_ref",
                                   "color_primaries_ref",
                                   "color_trc_ref",
                                   "color_matrix_ref",
                                   "hwdec",
                                   "threads",
                                   "backend",
                                   "device",
                                   "cpumask"})}};
}

void check_search_flags(const Arguments& arguments) {
  const search::Request& request = arguments.search;
  if (arguments.action == Action::kCompare) {
    if (request.summaries.empty())
      fail_usage(
          "vmaf compare needs the folder of a batch, or summaries as `vmaf -r SOURCE -d ENCODE... --summary "
          "FILE` writes them");
    if (request.anchor.empty())
      fail_usage("give --anchor GROUP, such as h264, for the group that the others are measured against");
    return;
  }
  if (arguments.input.reference.empty()) fail_usage(kMissingVideo, "source", "-r");
  if (request.encoder.empty()) fail_usage("give --encoder NAME, such as libx264, libx265 or libsvtav1");
  if (arguments.action == Action::kSearch && request.targets.empty())
    fail_usage("give the score to reach, as in --target 93");
  if (arguments.action == Action::kLadder && request.targets.size() > 1)
    fail_usage("a ladder follows one score, so give --target once");
  if (request.zones && !request.per_scene)
    fail_usage("--zones needs --per_scene, since a zone is the setting of one scene; give both");
  if (request.per_scene && request.samples)
    fail_usage("--per_scene tries each scene whole, so leave --samples out");
  if (request.rung_step && !request.bitrates.empty())
    fail_usage("give --rung_step or --bitrates, and not both");
}

search::Answer run_search_subcommand(const Arguments& arguments, const search::FrontEnd& front_end) {
  if (arguments.action == Action::kCompare) return search::compare_summaries(arguments.search, front_end);
  return (arguments.action == Action::kSearch ? search::find_setting : search::find_ladder)(
      arguments, arguments.search, front_end);
}

}  // namespace lockstep::options
