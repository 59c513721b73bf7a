#include "cli/flags.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "cli/presets.h"
#include "cli/report_flags.h"
#include "core/usage_error.h"
#include "lockstep/device.h"

namespace lockstep::cli {
namespace {

constexpr Flag::Origin kLater = Flag::Origin::kLater;

// As libvmaf reads numbers: in any C base and cut to 32 bits, so that -1 is all ones.
uint32_t to_unsigned(const char* text) {
  char* end = nullptr;
  errno = 0;
  const auto number = std::strtoull(text, &end, 0);
  if (end == text || *end != '\0' || errno != 0) fail_usage("must be a whole number, not \"{}\"", text);
  return static_cast<uint32_t>(number);
}

int to_side(const char* text) {
  if (to_unsigned(text) != std::strtoull(text, nullptr, 0) || to_unsigned(text) - 1 >= Format::kMaxSide) {
    fail_usage("{} is outside the limit of 1 to {}", text, Format::kMaxSide);
  }
  return static_cast<int>(to_unsigned(text));
}

int to_device_index(const char* text) {
  const auto index = static_cast<int>(to_unsigned(text));
  if (index < 0) fail_usage("must be a number from --list-devices, not {}", text);
  return index;
}

Chroma to_chroma(std::string_view text) {
  if (text == "420") return Chroma::k420;
  if (text == "422") return Chroma::k422;
  if (text == "444") return Chroma::k444;
  fail_usage("must be 420, 422 or 444, not \"{}\"", text);
}

int to_depth(const char* text) {
  const uint32_t depth = to_unsigned(text);
  if (depth != 8 && depth != 10 && depth != 12 && depth != 16)
    fail_usage("must be 8, 10, 12 or 16, not {}", text);
  return static_cast<int>(depth);
}

std::string backend_choices() { return fmt::format("auto, cpu, {}", fmt::join(backend_names(), ", ")); }

std::string to_backend(std::string_view text) {
  if (text != "auto" && text != "cpu" && std::ranges::count(backend_names(), text) == 0) {
    fail_usage("must be one of {}, not \"{}\"", backend_choices(), text);
  }
  return std::string(text);
}

template <class T, class Owner>
auto set(T Owner::*member, T value) {
  return [=](Arguments& to, const char* /*value*/) { to.*member = value; };
}

std::vector<Flag> input_flags() {
  return {
      {"reference", 'r', "FILE", "the source video: Y4M or raw; - is standard input",
       [](Arguments& to, const char* value) { to.input.reference = value; }},
      {"distorted", 'd', "FILE", "the video to judge; repeat it for the renditions of a ladder",
       [](Arguments& to, const char* value) { to.input.distorted.emplace_back(value); }},
      {"width", 'w', "N", "of raw video, which needs all of -w, -h, -p and -b",
       [](Arguments& to, const char* value) { to.raw.width = to_side(value); }},
      {"height", 'h', "N", "of raw video",
       [](Arguments& to, const char* value) { to.raw.height = to_side(value); }},
      {"pixel_format", 'p', "F", "of raw video: 420, 422 or 444",
       [](Arguments& to, const char* value) { to.raw.chroma = to_chroma(value); }},
      {"bitdepth", 'b', "N", "of raw video: 8, 10, 12 or 16",
       [](Arguments& to, const char* value) { to.raw.depth = to_depth(value); }},
      {"frame_cnt", 0, "N", "stop after N pairs of frames",
       [](Arguments& to, const char* value) { to.input.max_pairs = to_unsigned(value); }},
      {"frame_skip_ref", 0, "N", "discard the first N frames of the reference",
       [](Arguments& to, const char* value) { to.input.skip_reference = to_unsigned(value); }},
      {"frame_skip_dist", 0, "N", "discard the first N frames of the distorted video",
       [](Arguments& to, const char* value) { to.input.skip_distorted = to_unsigned(value); }},
  };
}

std::vector<Flag> score_flags() {
  return {
      {"model", 'm', "MODEL",
       fmt::format("a model, as described below; may repeat (default: version={})", Model::kDefaultVersion),
       [](Arguments& to, const char* value) {
         to.models.push_back(
             parse_model(value, [&](std::string_view warning) { to.warnings.emplace_back(warning); }));
       }},
      {"feature", 0, "METRIC", "a further metric, as NAME or NAME:KEY=VALUE:...; may repeat",
       [](Arguments& to, const char* value) { to.features.push_back(parse_feature(value)); }},
      {"no_prediction", 'n', "", "compute metrics only, and no model's score",
       set(&Arguments::predict, false)},
      {"subsample", 0, "N", "score every Nth frame",
       [](Arguments& to, const char* value) { to.subsample = to_unsigned(value); }},
      {"aom_ctc", 0, "VERSION", "the AOM common test conditions, v1.0 to v7.0", apply_aom_ctc},
      {"nflx_ctc", 0, "VERSION", "Netflix's common test conditions, v1.0", apply_nflx_ctc},
  };
}

std::vector<Flag> output_flags() {
  return {
      {"output", 'o', "FILE", "write a log; - is standard output, and {name} each rendition's name",
       [](Arguments& to, const char* value) { to.output = value; }},
      {"xml", 0, "", "log as XML (the default, whatever the file's name)",
       set(&Arguments::log_format, LogFormat::kXml)},
      {"json", 0, "", "log as JSON", set(&Arguments::log_format, LogFormat::kJson)},
      {"csv", 0, "", "log as CSV", set(&Arguments::log_format, LogFormat::kCsv)},
      {"sub", 0, "", "log as MicroDVD subtitles", set(&Arguments::log_format, LogFormat::kSub)},
      {"precision", 0, "P", "of scores: 1 to 17 digits, max, or legacy for six places",
       [](Arguments& to, const char* value) { to.precision = Precision::parse(value); }, kLater},
      {"quiet", 'q', "", "no progress bar, and with -o no scores on the terminal",
       set(&Arguments::quiet, true)},
      {"explain", 0, "", "say where each metric runs", set(&Arguments::explain, true), kLater},
      {"strict", 0, "", "make every warning an error", set(&Arguments::strict, true), kLater},
      {"version", 'v', "", "print the version", set(&Arguments::action, Action::kVersion)},
      {"help", 0, "", "print this text", set(&Arguments::action, Action::kHelp), kLater},
  };
}

std::vector<Flag> hardware_flags() {
  std::vector<Flag> flags{
      {"threads", 0, "N", "CPU workers; 0 is the calling thread alone (default: all cores)",
       [](Arguments& to, const char* value) { to.threads = to_unsigned(value); }},
      {"backend", 0, "NAME", backend_choices() + " (default: auto)",
       [](Arguments& to, const char* value) { to.device.backend = to_backend(value); }, kLater},
      {"device", 0, "N", "which of the back end's devices (default: 0)",
       [](Arguments& to, const char* value) { to.device.index = to_device_index(value); }, kLater},
      {"list-devices", 0, "", "list the devices of every back end",
       set(&Arguments::action, Action::kListDevices), kLater},
      {"cpumask", 0, "BITS", "forbid 1 SSE2 or NEON, 2 SSSE3, 4 SSE4, 8 AVX2, 16 AVX-512, 32 AVX-512 ICL",
       [](Arguments& to, const char* value) { to.cpumask = to_unsigned(value); }},
      {"gpumask", 0, "N", "forbid GPUs unless N is 0",
       [](Arguments& to, const char* value) { to.device.gpumask = to_unsigned(value); }},
  };
  for (const std::string_view name : backend_names()) {
    const std::string backend(name);
    flags.push_back(
        {backend + "_device", 0, "N", fmt::format("use {} with device N", backend),
         [=](Arguments& to, const char* value) { to.device.index_of[backend] = to_device_index(value); },
         kLater});
    flags.push_back({"no_" + backend, 0, "", "forbid " + backend,
                     [=](Arguments& to, const char* /*value*/) { to.device.forbidden.insert(backend); },
                     kLater});
  }
  return flags;
}

}  // namespace

std::vector<FlagGroup> flag_groups() {
  return {{"Input", input_flags()},
          {"Scores", score_flags()},
          {"Output", output_flags()},
          {"Reports", report_flags()},
          {"Hardware", hardware_flags()}};
}

}  // namespace lockstep::cli
