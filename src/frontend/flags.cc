#include "frontend/flags.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "conversion/colour.h"
#include "core/parse_exactly.h"
#include "core/usage_error.h"
#include "frontend/presets.h"
#include "lockstep/device.h"

namespace lockstep::frontend {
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
  const uint32_t side = to_unsigned(text);
  const bool wrapped = side != std::strtoull(text, nullptr, 0);
  if (wrapped || side < 1 || side > Format::kMaxSide) {
    fail_usage("{} is outside the limit of 1 to {}", text, Format::kMaxSide);
  }
  return static_cast<int>(side);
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

// `names` are in the order of the enumeration.
template <class Enum>
Enum to_choice(std::string_view text, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find(names, text);
  if (found == names.end()) fail_usage("must be one of {}, not \"{}\"", fmt::join(names, ", "), text);
  return static_cast<Enum>(found - names.begin());
}

input::Size to_size(std::string_view text) {
  const auto side = [&](std::string_view digits) {
    const int value = parse_exactly<int>(digits).value_or(0);
    if (value < 1 || value > Format::kMaxSide)
      fail_usage("must be a size such as 1920x1080, of at most {} a side, not \"{}\"", Format::kMaxSide,
                 text);
    return value;
  };
  const size_t cross = std::min(text.find_first_of("xX:"), text.size());
  return {side(text.substr(0, cross)), side(text.substr(std::min(cross + 1, text.size())))};
}

// The text becomes a part of a filter graph, so nothing else may pass.
std::string to_scaler(std::string_view text) {
  to_choice<int>(text.substr(0, text.find('+')), {"area", "bicubic", "bicublin", "bilinear", "fast_bilinear",
                                                  "gauss", "lanczos", "neighbor", "sinc", "spline"});
  for (size_t plus = text.find('+'); plus != std::string_view::npos; plus = text.find('+', plus + 1)) {
    to_choice<int>(text.substr(plus + 1, text.find('+', plus + 1) - plus - 1),
                   {"accurate_rnd", "bitexact", "full_chroma_inp", "full_chroma_int"});
  }
  return std::string(text);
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
      {"reference", 'r', "FILE",
       "the source video: Y4M, raw, or anything that FFmpeg decodes; - is standard input",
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

std::vector<Flag> conversion_flags() {
  using input::HardwareDecoding;
  using input::InputSettings;
  const auto enable = [](bool InputSettings::*member) {
    return [=](Arguments& to, const char* /*value*/) { to.input.*member = true; };
  };
  return {
      {"pair", 0, "RULE", "pair frames by order or by time (default: auto, by order while the times agree)",
       [](Arguments& to, const char* value) {
         to.input.pairing = to_choice<input::Pairing>(value, {"auto", "order", "time"});
       },
       kLater},
      {"align", 0, "", "leave out frames where the pictures show that one video is ahead",
       enable(&InputSettings::align), kLater},
      {"shortest", 0, "", "stop where the shorter video ends", enable(&InputSettings::shortest), kLater},
      {"scaler", 0, "FLAGS",
       "of libswscale, such as lanczos or bicubic+accurate_rnd+bitexact (default: bicubic)",
       [](Arguments& to, const char* value) { to.input.scaler = to_scaler(value); }, kLater},
      {"display", 0, "WxH", "scale both videos to this size",
       [](Arguments& to, const char* value) { to.input.display = to_size(value); }, kLater},
      {"crop", 0, "", "if only the width or the height differs, cut the larger video to size",
       enable(&InputSettings::crop), kLater},
      {"crop_offset", 0, "N", "crop from N samples below the top, or right of the left edge",
       [](Arguments& to, const char* value) {
         to.input.crop = true;
         to.input.crop_offset = to_unsigned(value) == 0 ? 0 : to_side(value);
       },
       kLater},
      {"deinterlace", 0, "", "deinterlace interlaced videos first", enable(&InputSettings::deinterlace),
       kLater},
      {"allow_decode_errors", 0, "", "score damaged frames, and list them",
       enable(&InputSettings::allow_decode_errors), kLater},
      {"hwdec", 0, "WHEN", "decode on an NVIDIA GPU: auto, on or off (default: auto)",
       [](Arguments& to, const char* value) {
         to.input.hardware_decoding = to_choice<HardwareDecoding>(value, {"auto", "on", "off"});
       },
       kLater},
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

std::vector<Flag> colour_flags() {
  std::vector<Flag> flags;
  for (const size_t side : {0, 1}) {
    for (const ColourTag& tag : colour_tags()) {
      const auto apply = [side, &tag](Arguments& to, const char* text) {
        const ColourTag::Value* value = tag.find(text);
        if (value == nullptr && text != std::string_view("unknown")) {
          fail_usage("must be one of {}, not \"{}\"", tag.choices(), text);
        }
        to.colours.at(side).*tag.member = value != nullptr ? value->name : "";
      };
      flags.push_back({fmt::format("color_{}_{}", tag.name, side == 0 ? "ref" : "dist"), 0, "NAME",
                       side == 0 ? tag.choices() : "the same for the distorted video", apply, kLater});
    }
  }
  return flags;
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

std::vector<Flag> report_flags() {
  return {
      {"summary", 0, "FILE", "write statistics, worst moments, conversions and warnings as JSON",
       [](Arguments& to, const char* value) { to.reports.summary = value; }, kLater},
      {"html", 0, "FILE", "write a report: one page with charts and the worst frames",
       [](Arguments& to, const char* value) { to.reports.html = value; }, kLater},
      {"jsonl", 0, "[FILE]", "stream a line of JSON per frame: to FILE, else to -o, else to standard output",
       [](Arguments& to, const char* value) {
         to.reports.lines = true;
         to.reports.lines_path = value != nullptr ? std::optional<std::string>(value) : std::nullopt;
       },
       kLater},
      {"fail_below", 0, "LIMIT", "exit with 3 if a score is below it: 93, p5=85 or psnr_y:min=30; may repeat",
       [](Arguments& to, const char* value) {
         to.reports.thresholds.push_back(results::Threshold::parse(value));
       },
       kLater},
  };
}

std::vector<Flag> chunk_flags() {
  return {{"chunk", 0, "FILE", "write raw sums, for vmaf merge, in place of scores",
           [](Arguments& to, const char* value) { to.chunk = value; }, kLater},
          {"range", 0, "FIRST:END", "the chunk's frames; END is not included, and may be left out",
           [](Arguments& to, const char* value) { to.range = chunk::Range::parse(value); }, kLater}};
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
  return {{"Input", input_flags()},         {"Pairing and conversion", conversion_flags()},
          {"Scores", score_flags()},        {"Colour, for HDR models", colour_flags()},
          {"Output", output_flags(), true}, {"Reports", report_flags(), true},
          {"Chunks", chunk_flags()},        {"Hardware", hardware_flags()}};
}

}  // namespace lockstep::frontend
