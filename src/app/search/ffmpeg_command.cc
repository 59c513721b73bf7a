#include "app/search/ffmpeg_command.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "app/search/messages.h"
#include "core/usage_error.h"

namespace lockstep::search {
namespace {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

// As -crf for -crf:v:0. An option of another kind of stream stays as it is.
std::string_view for_video(std::string_view flag) { return flag.substr(0, flag.find(":v")); }

bool is_any(std::string_view word, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, word) > 0;
}

void check_argument(const std::string& word, const std::string& value, const Encoder& encoder) {
  const std::string_view flag = for_video(word);
  const auto is_ours = [&](const std::string& own) { return for_video(own) == flag; };
  if (std::ranges::any_of(encoder.flags, is_ours) || is_any(flag, {"-crf", "-qp", "-cq", "-pass"}))
    fail_usage(kArgumentTaken, word, "the quality");
  if (is_any(flag, {"-c", "-codec", "-vcodec"}))
    fail_usage(kArgumentTaken, word, "the encoder, by --encoder");
  if (is_any(flag, {"-i", "-map", "-ss", "-t", "-to", "-frames", "-vframes", "-filter_complex", "-lavfi"}))
    fail_usage(kArgumentTaken, word, "the frames");
  if (!flag.ends_with("-params") && flag != "-x264opts") return;
  for (const char* key : {"crf=", "qp=", "bitrate=", "cq-level=", "quantizer="}) {
    if ((":" + value).find(std::string(":") + key) != std::string::npos)
      fail_usage(kArgumentTaken, key, "the quality");
  }
}

// FFmpeg takes a leading hyphen for an option, and letters before a colon for a protocol.
std::string as_file(const std::string& path) {
  const bool ambiguous = path.starts_with('-') || path.find(':') != std::string::npos;
  return ambiguous && std::filesystem::path(path).is_relative() ? "./" + path : path;
}

std::string pixel_format(Chroma chroma, int depth) {
  constexpr std::array kNames{"gray", "yuv420p", "yuv422p", "yuv444p"};
  return kNames.at(static_cast<size_t>(chroma)) + (depth > 8 ? fmt::format("{}le", depth) : "");
}

// By the names of the filter setparams.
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

FfmpegCommand::FfmpegCommand(const Request& request, const Encoder& encoder, const SourceVideo& source)
    : program_(request.ffmpeg), encoder_(encoder), source_(source) {
  const Words& given = request.encoder_args;
  if (!given.empty() && !given.front().starts_with('-'))
    fail_usage("--encoder_args takes FFmpeg's options, as in '-preset slow', and not \"{}\"", given.front());
  for (size_t i = 0; i < given.size(); ++i) {
    const std::string value = i + 1 < given.size() ? given[i + 1] : "";
    check_argument(given[i], value, encoder);
    if (is_any(for_video(given[i]), {"-vf", "-filter"}) && !value.empty()) {
      user_filters_ = given[++i];
    } else {
      arguments_.push_back(given[i]);
    }
  }
}

bool FfmpegCommand::has_argument(std::string_view flag) const {
  return std::ranges::count(arguments_, flag, for_video) > 0;
}

Words FfmpegCommand::input_words(const Trial& trial) const {
  const video::SourceInfo& info = source_.info();
  const Format& format = info.format;
  Words words;
  if (needs_upload(encoder_) && !has_argument("-vaapi_device")) words = {"-init_hw_device", "vaapi"};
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
  if (!user_filters_.empty()) chain.push_back(user_filters_);

  Words scale;
  if (trial.size.height > 0)
    scale.push_back(fmt::format("{}:{}", trial.size.width > 0 ? trial.size.width : -2, trial.size.height));
  // Left alone, FFmpeg takes BT.601 for RGB, and limits the range whenever it converts the pixel format.
  if (from_rgb) scale.emplace_back("out_color_matrix=bt709:out_range=tv");
  if (source_.colour_read().range == video::Range::kFull && user_filters_.empty())
    scale.emplace_back("out_range=pc");
  if (!scale.empty()) chain.push_back(fmt::format("scale={}", fmt::join(scale, ":")));

  const bool deep = info.format.depth > 8;
  if (needs_upload(encoder_)) {
    chain.emplace_back(deep ? "format=p010le,hwupload" : "format=nv12,hwupload");
  } else if (info.rgb && !has_argument("-pix_fmt")) {
    chain.push_back("format=" + pixel_format(Chroma::k420, deep ? 10 : 8));
  }
  return fmt::to_string(fmt::join(chain, ","));
}

// The user's filters may change the colours, and then the frames' own tags must count.
Words FfmpegCommand::tag_words() const {
  Words words;
  if (!user_filters_.empty() && !source_.info().rgb) return words;
  for (auto [name, value] : known_tags(source_.colour_read())) {
    if (name == "color_trc" && value.starts_with("bt470")) value = value == "bt470m" ? "gamma22" : "gamma28";
    append(words, {name == "range" ? "-color_range" : "-" + name, value});
  }
  return words;
}

Words FfmpegCommand::user_words(const Trial& trial) const {
  Words words = arguments_;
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

// x265 has no CRF in its zones. But in both encoders the factor `b` divides the quantiser, as six of CRF
// halve it.
std::string zones_option(const Trial& trial) {
  Words zones;
  for (const auto& [scene, level] : trial.zones)
    zones.push_back(
        fmt::format("{},{},b={:.3f}", scene.first, scene.end - 1, std::exp2((trial.level - level) / 6)));
  return fmt::to_string(fmt::join(zones, "/"));
}

}  // namespace lockstep::search
