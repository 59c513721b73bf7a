#include "app/search/user_arguments.h"

#include <algorithm>
#include <regex>

#include "app/search/messages.h"
#include "core/trimmed.h"
#include "core/usage_error.h"

namespace lockstep::search {
namespace {

using Words = std::vector<std::string>;
using Names = std::initializer_list<std::string_view>;

bool is_any(std::string_view word, Names names) { return std::ranges::count(names, word) > 0; }

// Finds one of the keys among an encoder's own parameters, as in -x265-params bframes=2:qp=20.
std::optional<std::string> find_parameter(const Words& words, Names keys) {
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    const std::string_view flag = for_video(words[i]);
    if (!flag.ends_with("-params") && flag != "-x264opts") continue;
    for (const std::string_view key : keys) {
      if ((":" + words[i + 1]).find(fmt::format(":{}=", key)) != std::string::npos)
        return fmt::format("{}=", key);
    }
  }
  return std::nullopt;
}

void check_option(const std::string& word, const Encoder& encoder) {
  const std::string_view flag = for_video(word);
  const auto is_ours = [&](const std::string& own) { return for_video(own) == flag; };
  if (std::ranges::any_of(encoder.flags, is_ours) || is_any(flag, {"-crf", "-qp", "-cq", "-pass"}))
    fail_usage(kArgumentTaken, word, "the quality");
  if (is_any(flag, {"-c", "-codec", "-vcodec"}))
    fail_usage(kArgumentTaken, word, "the encoder, by --encoder");
  if (is_any(flag, {"-i", "-map", "-filter_complex", "-lavfi"}))
    fail_usage(kArgumentTaken, word, "the streams");
  if (is_any(flag, {"-ss", "-t", "-to", "-frames", "-vframes"}))
    fail_usage(kArgumentTaken, word, "the frames");
}

// A comma is part of a filter's options if it is quoted or follows a backslash.
Words filters_in(std::string_view chain) {
  Words filters;
  bool quoted = false;
  char previous = 0;
  for (const char letter : chain) {
    if (filters.empty()) filters.emplace_back();
    quoted ^= letter == '\'';
    if (letter == ',' && !quoted && previous != '\\') {
      filters.emplace_back();
    } else {
      filters.back() += letter;
    }
    previous = letter;
  }
  return filters;
}

std::string name_of(std::string_view filter) {
  return std::string(trimmed(filter.substr(0, filter.find('='))));
}

// The listed filters look only at a frame and its neighbours. Any other filter is taken to depend on the
// time.
bool acts_alike_throughout(const std::string& filter) {
  const Names names{"atadenoise", "bwdif",    "cas",        "colorspace", "crop",    "deband",    "deblock",
                    "eq",         "format",   "fps",        "gblur",      "gradfun", "hflip",     "hqdn3d",
                    "hwdownload", "hwupload", "libplacebo", "lut3d",      "nlmeans", "null",      "pad",
                    "scale",      "setdar",   "setparams",  "setsar",     "tonemap", "transpose", "unsharp",
                    "vflip",      "yadif",    "zscale"};
  // In an expression, t is the time and n the frame's number. Before an equals sign they name options.
  static const std::regex uses_time(R"(\benable\b|\b(t|n|pos)\b(?!=))");
  return is_any(name_of(filter), names) && !std::regex_search(filter, uses_time);
}

}  // namespace

std::string_view for_video(std::string_view flag) { return flag.substr(0, flag.find(":v")); }

UserArguments::UserArguments(const Words& given, const Encoder& encoder) {
  if (!given.empty() && !given.front().starts_with('-'))
    fail_usage("--encoder_args takes FFmpeg's options, as in '-preset slow', and not \"{}\"", given.front());
  for (size_t i = 0; i < given.size(); ++i) {
    check_option(given[i], encoder);
    if (is_any(for_video(given[i]), {"-vf", "-filter"}) && i + 1 < given.size()) {
      filters_ = given[++i];
    } else {
      options_.push_back(given[i]);
    }
  }
  if (const auto key = find_parameter(options_, {"crf", "qp", "bitrate", "cq-level", "quantizer"}))
    fail_usage(kArgumentTaken, *key, "the quality");
  if (std::ranges::count(filters_in(filters_), "trim", name_of) > 0)
    fail_usage(kArgumentTaken, "the filter trim", "the frames");
}

bool UserArguments::has(std::string_view flag) const {
  return std::ranges::count(options_, flag, for_video) > 0;
}

std::optional<std::string> UserArguments::dependent_on_time() const {
  for (const std::string& filter : filters_in(filters_)) {
    if (!acts_alike_throughout(filter)) return "the filter " + name_of(filter);
  }
  return find_parameter(options_, {"zones", "qpfile"});
}

bool UserArguments::limit_bitrate() const {
  const auto is_limit = [](const std::string& flag, const std::string& value) {
    return is_any(for_video(flag), {"-maxrate", "-b", "-vb"}) && value != "0";
  };
  return std::ranges::adjacent_find(options_, is_limit) != options_.end() ||
         find_parameter(options_, {"vbv-maxrate", "vbv_maxrate", "mbr"});
}

}  // namespace lockstep::search
