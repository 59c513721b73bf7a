#include "app/options/flags.h"

#include "app/options/flag_values.h"
#include "app/options/presets.h"
#include "hdr/colour.h"
#include "lockstep/device.h"

namespace lockstep::options {
namespace {

constexpr Flag::Origin kVersion01 = Flag::Origin::kVersion01;
constexpr Flag::Origin kVersion02 = Flag::Origin::kVersion02;

template <class T, class Owner>
auto set(T Owner::*member, T value) {
  return [=](Arguments& to, const char* /*value*/) { to.*member = value; };
}

std::vector<Flag> video_flags() {
  return {
      {"reference", 'r', "FILE",
       "the source video: Y4M, raw, or anything that FFmpeg decodes; - is standard input",
       [](Arguments& to, const char* value) { to.input.reference = value; }},
      {"distorted", 'd', "FILE",
       "the video to judge; several, or a master playlist, are the renditions of a ladder",
       [](Arguments& to, const char* value) { to.input.distorted.emplace_back(value); }},
      {"width", 'w', "N", "the width of raw video, which needs all of -w, -h, -p and -b",
       [](Arguments& to, const char* value) { to.raw.width = to_side(value); }},
      {"height", 'h', "N", "the height of raw video",
       [](Arguments& to, const char* value) { to.raw.height = to_side(value); }},
      {"pixel_format", 'p', "F", "the chroma format of raw video: 420, 422 or 444",
       [](Arguments& to, const char* value) { to.raw.chroma = to_chroma(value); }},
      {"bitdepth", 'b', "N", "the bits per sample of raw video: 8, 10, 12 or 16",
       [](Arguments& to, const char* value) { to.raw.depth = to_depth(value); }},
  };
}

std::vector<Flag> matching_flags() {
  std::vector<Flag> flags;
  for (const job::InputFlag& flag : job::input_flags()) {
    const auto apply = [&flag](Arguments& to, const char* text) {
      std::visit([&](auto member) { read_value(text, to.input.*member); }, flag.member);
    };
    flags.push_back({std::string(flag.name), 0, flag.value, std::string(flag.help), apply, flag.origin});
  }
  return flags;
}

std::vector<Flag> score_flags() {
  return {
      {"model", 'm', "MODEL",
       fmt::format("the model that predicts the score, such as vmaf_4k_v0.6.1 or auto; may repeat "
                   "(default: {}, or for PQ video an HDR model)",
                   Model::kDefaultVersion),
       [](Arguments& to, const char* value) { to.models.push_back(parse_model(value)); }},
      {"feature", 0, "METRIC", "add a metric, such as psnr or psnr:enable_mse=true; may repeat",
       [](Arguments& to, const char* value) { to.features.push_back(parse_feature(value)); }},
      {"no_prediction", 'n', "", "compute metrics only, and no model's score",
       set(&Arguments::predict, false)},
      {"subsample", 0, "N", "score every Nth frame",
       [](Arguments& to, const char* value) { to.subsample = to_count(value); }},
      {"aom_ctc", 0, "VERSION", "the AOM common test conditions, v1.0 to v7.0", apply_aom_ctc},
      {"nflx_ctc", 0, "VERSION", "Netflix's common test conditions, v1.0", apply_nflx_ctc},
  };
}

std::vector<Flag> colour_flags() {
  std::vector<Flag> flags;
  constexpr size_t kReference = 0;
  constexpr size_t kDistorted = 1;
  for (const size_t side : {kReference, kDistorted}) {
    for (const ColourTag& tag : colour_tags()) {
      const auto apply = [side, &tag](Arguments& to, const char* text) {
        const ColourTag::Value* value = tag.find(text);
        if (value == nullptr && text != std::string_view("unknown")) {
          fail_usage("must be one of {}, not \"{}\"", tag.choices(), text);
        }
        to.colours.at(side).*tag.member = value != nullptr ? value->name : "";
      };
      flags.push_back(
          {fmt::format("color_{}_{}", tag.name, side == kReference ? "ref" : "dist"), 0, "NAME",
           side == kReference ? "for the reference: " + tag.choices() : "the same for the distorted video",
           apply, kVersion01});
    }
  }
  return flags;
}

std::vector<Flag> output_flags() {
  const auto log_as = [](LogFormat format) { return set(&Arguments::log_format, std::optional(format)); };
  return {
      {"output", 'o', "FILE",
       "log every frame's scores, as .xml, .json, .csv or .sub; - is standard output, and {name} stands for "
       "each "
       "distorted video's name",
       [](Arguments& to, const char* value) { to.output = value; }},
      {"xml", 0, "", "log as XML (the default, unless the name ends in .json, .csv or .sub)",
       log_as(LogFormat::kXml)},
      {"json", 0, "", "log as JSON", log_as(LogFormat::kJson)},
      {"csv", 0, "", "log as CSV", log_as(LogFormat::kCsv)},
      {"sub", 0, "", "log as MicroDVD subtitles", log_as(LogFormat::kSub)},
      {"precision", 0, "P", "the digits of scores: 1 to 17, max, or legacy for six decimal places",
       [](Arguments& to, const char* value) { to.precision = Precision::parse(value); }, kVersion01},
      {"quiet", 'q', "", "no progress bar, and with -o no scores on the terminal",
       set(&Arguments::quiet, true)},
      {"explain", 0, "", "say where each metric runs, and what each session has scored",
       set(&Arguments::explain, true), kVersion01},
      {"strict", 0, "", "make every warning an error", set(&Arguments::strict, true), kVersion01},
      {"version", 'v', "", "print the version", set(&Arguments::action, Action::kVersion)},
      {"help", 0, "", "print examples and flags", set(&Arguments::action, Action::kHelp), kVersion01},
  };
}

void add_drop(Arguments& to, const char* value) {
  const report::Limit drop = report::Limit::parse(value, report::Threshold::Side::kBelow);
  if (drop.threshold.limit < 0)
    fail_usage("must be 0 or more, whichever way the score is better, not \"{}\"", value);
  to.reports.gates.drops.push_back(drop);
}

std::vector<Flag> report_flags() {
  using report::Threshold;
  const auto add_limit = [](Threshold::Side fails) {
    return [=](Arguments& to, const char* value) {
      to.reports.gates.limits.push_back(report::Limit::parse(value, fails));
    };
  };
  return {
      {"summary", 0, "FILE", "write statistics, scenes, worst moments, conversions and warnings as JSON",
       [](Arguments& to, const char* value) { to.reports.summary = value; }, kVersion01},
      {"html", 0, "FILE", "write a report: one page with the verdict, charts, and the worst frames explained",
       [](Arguments& to, const char* value) { to.reports.html = value; }, kVersion01},
      {"maps", 0, "FOLDER", "write heat maps as PNG, of the frames that --show names, or else of the worst",
       [](Arguments& to, const char* value) { to.reports.maps = value; }, kVersion02},
      {"show", 0, "FRAME|TIME", "a frame for --html and --maps, as in 250, 10s or 1:02.5; may repeat",
       [](Arguments& to, const char* value) { read_value(value, to.reports.shown.emplace_back()); },
       kVersion02},
      {"jsonl", 0, "[FILE]", "stream a line of JSON per frame: to FILE, else to -o, else to standard output",
       [](Arguments& to, const char* value) {
         to.reports.lines = true;
         to.reports.lines_path = value != nullptr ? std::optional<std::string>(value) : std::nullopt;
       },
       kVersion01},
      {"fail_below", 0, "LIMIT",
       "exit with 3 if a score is below it, as in 93, p5=85, psnr_y:min=30 or 70@RENDITION; may repeat",
       add_limit(Threshold::Side::kBelow), kVersion01},
      {"fail_above", 0, "LIMIT", "exit with 3 if a score is above it, as in cambi:max=5; may repeat",
       add_limit(Threshold::Side::kAbove), kVersion02},
      {"baseline", 0, "FILE", "the summary of an earlier run, for --max_drop",
       [](Arguments& to, const char* value) { to.reports.gates.baseline = value; }, kVersion02},
      {"max_drop", 0, "LIMIT",
       "exit with 3 if a score is worse than the baseline's by more: 0.5 or p5=2; may repeat", add_drop,
       kVersion02},
  };
}

std::vector<Flag> chunk_flags() {
  return {{"chunk", 0, "FILE", "write raw sums, for vmaf merge, in place of scores",
           [](Arguments& to, const char* value) { to.chunk = value; }, kVersion01},
          {"range", 0, "FIRST:END", "the chunk's frames; END is not included, and may be left out",
           [](Arguments& to, const char* value) { to.range = chunk::Range::parse(value); }, kVersion01},
          {"match_from", 0, "CHUNK",
           "pair the frames as that chunk of the same clip did, and do not search again",
           [](Arguments& to, const char* value) { to.match_from = value; }, kVersion02}};
}

std::vector<Flag> hardware_flags() {
  std::vector<Flag> flags{
      {"threads", 0, "N", "CPU workers; 0 is the calling thread alone (default: all cores)",
       [](Arguments& to, const char* value) { to.threads = to_count_or_all(value); }},
      {"backend", 0, "NAME", fmt::format("where to score: {} (default: auto)", backend_choices()),
       [](Arguments& to, const char* value) { to.device.backend = to_backend(value); }, kVersion01},
      {"device", 0, "N",
       "which of the back end's devices; a list such as 0,1 or all shares the work (default: 0)",
       [](Arguments& to, const char* value) { read_devices(value, to.device); }, kVersion01},
      {"list-devices", 0, "", "list the devices of every back end",
       set(&Arguments::action, Action::kListDevices), kVersion01},
      {"cpumask", 0, "BITS", "forbid 1 SSE2 or NEON, 2 SSSE3, 4 SSE4, 8 AVX2, 16 AVX-512, 32 AVX-512 ICL",
       [](Arguments& to, const char* value) { to.cpumask = to_mask(value); }},
      {"gpumask", 0, "N", "forbid GPUs unless N is 0",
       [](Arguments& to, const char* value) { to.device.gpumask = to_mask(value); }},
  };
  for (const std::string_view name : backend_names()) {
    const std::string backend(name);
    flags.push_back({backend + "_device", 0, "N", fmt::format("use {} with device N", backend),
                     [=](Arguments& to, const char* value) { to.device.index_of[backend] = to_index(value); },
                     kVersion01});
    flags.push_back({"no_" + backend, 0, "", "forbid " + backend,
                     [=](Arguments& to, const char* /*value*/) { to.device.forbidden.insert(backend); },
                     kVersion01});
  }
  return flags;
}

}  // namespace

std::vector<FlagGroup> flag_groups() {
  return {{"Input", video_flags(), "inputs"},
          {"Reading, pairing and conversion", matching_flags(), "inputs"},
          {"Scores", score_flags(), "models"},
          {"Colour, where a tag is wrong or absent", colour_flags(), "inputs"},
          {"Output", output_flags(), "outputs", /*for_merge=*/true},
          {"Reports", report_flags(), "outputs", /*for_merge=*/true},
          {"Chunks", chunk_flags(), "chunks"},
          {"Hardware", hardware_flags(), "hardware"}};
}

std::vector<Flag> flags_named(std::initializer_list<std::string_view> names) {
  const std::vector<FlagGroup> groups = flag_groups();
  std::vector<Flag> flags;
  for (const std::string_view name : names) {
    for (const FlagGroup& group : groups)
      std::ranges::copy_if(group.flags, std::back_inserter(flags),
                           [&](const Flag& flag) { return flag.name == name; });
  }
  return flags;
}

}  // namespace lockstep::options
