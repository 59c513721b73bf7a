#include "app/search/ffmpeg_command.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

namespace lockstep::search {
namespace {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

// FFmpeg takes a leading hyphen for an option, and letters before a colon for a protocol.
std::string as_file(const std::string& path) {
  const bool ambiguous = path.starts_with('-') || path.find(':') != std::string::npos;
  return ambiguous && std::filesystem::path(path).is_relative() ? "./" + path : path;
}

std::string pixel_format(Chroma chroma, int depth) {
  constexpr std::array kNames{"gray", "yuv420p", "yuv422p", "yuv444p"};
  return kNames.at(static_cast<size_t>(chroma)) + (depth > 8 ? fmt::format("{}le", depth) : "");
}

// Returns the tags that are set, under the names that the setparams filter gives them.
std::vector<std::pair<std::string, std::string>> known_tags(const video::Colour& colour) {
  const char* range = colour.range == video::Range::kFull ? "pc" : "tv";
  std::vector<std::pair<std::string, std::string>> tags{
      {"range", colour.range == video::Range::kUnknown ? "" : range},
      {"colorspace", colour.matrix},
      {"color_primaries", colour.primaries},
      {"color_trc", colour.transfer}};
  std::erase_if(tags, [](const auto& tag) { return tag.second.empty(); });
  return tags;
}

bool needs_upload(const Encoder& encoder) { return encoder.name.ends_with("_vaapi"); }

}  // namespace

FfmpegCommand::FfmpegCommand(const Request& request, const FfmpegBuild& build, const Encoder& encoder,
                             const SourceVideo& source)
    : program_(request.ffmpeg),
      timing_flag_(build.has_fps_mode() ? "-fps_mode" : "-vsync"),
      encoder_(encoder),
      source_(source),
      user_(request.encoder_args, encoder) {}

Words FfmpegCommand::input_words(const Trial& trial) const {
  const video::SourceInfo& info = source_.info();
  const Format& format = info.format;
  Words words;
  if (needs_upload(encoder_) && !user_.has("-vaapi_device")) words = {"-init_hw_device", "vaapi"};
  if (is_piped(trial) || info.kind == video::Kind::kRaw) {
    append(words, {"-f", "rawvideo", "-pix_fmt", pixel_format(format.chroma, format.depth), "-s",
                   fmt::format("{}x{}", format.width, format.height), "-framerate",
                   fmt::format("{:.10g}", source_.frame_rate())});
  }
  append(words, {"-i", is_piped(trial) ? "pipe:0" : as_file(info.path), "-map",
                 fmt::format("0:v:{}", is_piped(trial) ? 0 : info.stream)});
  return words;
}

std::string FfmpegCommand::filters(const Trial& trial) const {
  const video::SourceInfo& info = source_.info();
  const bool from_rgb = info.rgb && !is_piped(trial);
  Words chain;
  if (is_piped(trial) || (source_.tags_corrected() && !from_rgb)) {
    Words tags;
    for (const auto& [name, value] : known_tags(source_.colour_read()))
      tags.push_back(fmt::format("{}={}", name, value));
    if (info.scan == video::Scan::kInterlaced && is_piped(trial))
      tags.emplace_back(info.bottom_field_first ? "field_mode=bff" : "field_mode=tff");
    if (!tags.empty()) chain.push_back(fmt::format("setparams={}", fmt::join(tags, ":")));
  }
  if (from_rgb && info.palette) chain.emplace_back("format=rgb24");
  if (!user_.filters().empty()) chain.push_back(user_.filters());

  Words scale;
  if (trial.size.height > 0)
    scale.push_back(fmt::format("{}:{}", trial.size.width > 0 ? trial.size.width : -2, trial.size.height));
  // By default, FFmpeg converts RGB with BT.601, and makes the range limited whenever it converts the pixel
  // format.
  if (from_rgb) scale.emplace_back("out_color_matrix=bt709:out_range=tv");
  if (source_.colour_read().range == video::Range::kFull && user_.filters().empty())
    scale.emplace_back("out_range=pc");
  if (!scale.empty()) chain.push_back(fmt::format("scale={}", fmt::join(scale, ":")));

  const bool deep = info.format.depth > 8;
  if (needs_upload(encoder_)) {
    chain.emplace_back(deep ? "format=p010le,hwupload" : "format=nv12,hwupload");
  } else if (info.rgb && !user_.has("-pix_fmt")) {
    chain.push_back("format=" + pixel_format(Chroma::k420, deep ? 10 : 8));
  }
  return fmt::to_string(fmt::join(chain, ","));
}

// No tags are given if the user has filters, since those may change the colours, and the frames' own tags
// must then apply.
Words FfmpegCommand::tag_words() const {
  Words words;
  if (!user_.filters().empty() && !source_.info().rgb) return words;
  for (auto [name, value] : known_tags(source_.colour_read())) {
    if (name == "color_trc" && value.starts_with("bt470")) value = value == "bt470m" ? "gamma22" : "gamma28";
    append(words, {name == "range" ? "-color_range" : "-" + name, value});
  }
  return words;
}

// By default, FFmpeg repeats frames for MP4 and not for Matroska, so the final encode could differ from its
// probe.
Words FfmpegCommand::timing_words(const Trial& trial) const {
  if (user_.has("-fps_mode") || user_.has("-vsync")) return {};
  if (user_.has("-r") || user_.has("-fpsmax")) return {timing_flag_, "cfr"};
  const bool may_vary = source_.info().kind == video::Kind::kDecoded && !is_piped(trial);
  return may_vary || user_.change_frames() ? Words{timing_flag_, "vfr"} : Words{};
}

Words FfmpegCommand::user_words(const Trial& trial) const {
  Words words = user_.options();
  if (trial.zones.empty()) return words;
  const std::string flag = encoder_.name == "libx264" ? "-x264-params" : "-x265-params";
  const auto given = std::ranges::find(words, flag, for_video);
  if (words.end() - given >= 2) {
    given[1] += ":zones=" + zones_option(trial);
  } else {
    append(words, {flag, "zones=" + zones_option(trial)});
  }
  return words;
}

Words FfmpegCommand::words(const Trial& trial, const std::string& output, Sound sound) const {
  Words words{program_};
  append(words, input_words(trial));
  if (sound == Sound::kKept && source_.info().kind == video::Kind::kDecoded) append(words, {"-map", "0:a?"});
  if (const std::string chain = filters(trial); !chain.empty()) append(words, {"-vf", chain});
  append(words, timing_words(trial));
  append(words, {"-c:v", encoder_.name});
  append(words, encoder_.mode_args);
  for (const std::string& flag : encoder_.flags) append(words, {flag, encoder_.setting_text(trial.level)});
  append(words, tag_words());
  append(words, user_words(trial));
  words.push_back(as_file(output));
  return words;
}

bool takes_zones(const Encoder& encoder) {
  return (encoder.name == "libx264" || encoder.name == "libx265") && encoder.flags.front() == "-crf";
}

// x265 has no CRF in its zones, so the bitrate factor `b` is used. In both encoders it divides the quantiser,
// and a CRF that is lower by 6 halves the quantiser.
std::string zones_option(const Trial& trial) {
  constexpr double kCrfPerDoubling = 6;
  Words zones;
  for (const auto& [scene, level] : trial.zones)
    zones.push_back(fmt::format("{},{},b={:.3f}", scene.first, scene.end - 1,
                                std::exp2((trial.level - level) / kCrfPerDoubling)));
  return fmt::to_string(fmt::join(zones, "/"));
}

}  // namespace lockstep::search
