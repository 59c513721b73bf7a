#include "app/options/flag_values.h"

#include <cerrno>
#include <cstdlib>
#include <ranges>
#include <regex>

#include "core/parse_exactly.h"
#include "core/trimmed.h"
#include "lockstep/device.h"

namespace lockstep::options {
namespace {

// Reads decimal, hexadecimal or octal, as libvmaf does.
uint64_t to_bits(const char* text) {
  char* end = nullptr;
  errno = 0;
  const uint64_t number = std::strtoull(text, &end, /*base=*/0);
  if (end == text || *end != '\0' || errno != 0) fail_usage("must be a whole number, not \"{}\"", text);
  return number;
}

video::Size to_size(std::string_view text) {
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

// The text becomes a part of a filter graph, so only libswscale's own flag names may pass.
std::string to_scaler(std::string_view text) {
  to_choice<int>(text.substr(0, text.find('+')), {"area", "bicubic", "bicublin", "bilinear", "fast_bilinear",
                                                  "gauss", "lanczos", "neighbor", "sinc", "spline"});
  for (size_t plus = text.find('+'); plus != std::string_view::npos; plus = text.find('+', plus + 1)) {
    to_choice<int>(text.substr(plus + 1, text.find('+', plus + 1) - plus - 1),
                   {"accurate_rnd", "bitexact", "full_chroma_inp", "full_chroma_int"});
  }
  return std::string(text);
}

// A bare 12.5 is refused, since it could as well be a miscomputed count.
double to_seconds(std::string_view text) {
  static const std::regex pattern(
      R"((\d+(?:\.\d*)?|\.\d+) ?s|(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]\d(?:\.\d*)?))");
  constexpr size_t kLongest = 32;
  std::match_results<std::string_view::const_iterator> parts;
  if (text.size() > kLongest || !std::regex_match(text.begin(), text.end(), parts, pattern))
    fail_usage("must be a whole number of frames, or a time such as 12.5s, 2:03 or 1:02:03, not \"{}\"",
               text);
  const auto number = [&](size_t part) { return parse_exactly<double>(parts.str(part)).value_or(0); };
  enum Part { kPlainSeconds = 1, kHours, kMinutes, kSeconds };
  return number(kPlainSeconds) + 3600 * number(kHours) + 60 * number(kMinutes) + number(kSeconds);
}

// FFmpeg's cropdetect prints W:H:X:Y, so that is taken too.
video::Window to_window(std::string_view text) {
  static const std::regex pattern(R"((\d{1,5})[xX:](\d{1,5})[+:](\d{1,5})[+:](\d{1,5}))");
  std::match_results<std::string_view::const_iterator> parts;
  const std::string_view given = trimmed(text);
  const auto number = [&](size_t part) { return parse_exactly<int>(parts.str(part)).value_or(0); };
  enum Part { kWidth = 1, kHeight, kLeft, kTop };
  if (!std::regex_match(given.begin(), given.end(), parts, pattern) || number(kWidth) == 0 ||
      number(kHeight) == 0)
    fail_usage("must be a size and the place of its top left corner, such as 1920x800+0+140, not \"{}\"",
               text);
  return {number(kLeft), number(kTop), number(kWidth), number(kHeight)};
}

}  // namespace

uint32_t to_mask(const char* text) { return static_cast<uint32_t>(to_bits(text)); }

uint32_t to_count(const char* text) {
  const uint64_t count = to_bits(text);
  if (count > UINT32_MAX) fail_usage("{} is outside the limit of 0 to {}", text, UINT32_MAX);
  if (const auto decimal = parse_exactly<uint64_t>(trimmed(text)); decimal && decimal != count)
    fail_usage("{} could be {} or, as an octal number, {}; write it without the leading zero", text, *decimal,
               count);
  return static_cast<uint32_t>(count);
}

uint32_t to_count_or_all(const char* text) {
  return text == std::string_view("-1") ? UINT32_MAX : to_count(text);
}

int to_side(const char* text) {
  const uint64_t side = to_bits(text);
  if (side < 1 || side > Format::kMaxSide)
    fail_usage("{} is outside the limit of 1 to {}", text, Format::kMaxSide);
  return static_cast<int>(to_count(text));
}

int to_index(const char* text) {
  if (to_bits(text) > INT32_MAX) fail_usage("must be a number that counts from 0, not {}", text);
  return static_cast<int>(to_count(text));
}

Chroma to_chroma(std::string_view text) {
  if (text == "420") return Chroma::k420;
  if (text == "422") return Chroma::k422;
  if (text == "444") return Chroma::k444;
  fail_usage("must be 420, 422 or 444, not \"{}\"", text);
}

int to_depth(const char* text) {
  const uint32_t depth = to_count(text);
  if (depth != 8 && depth != 10 && depth != 12 && depth != 16)
    fail_usage("must be 8, 10, 12 or 16, not {}", text);
  return static_cast<int>(depth);
}

void read_value(const char* /*text*/, bool& value) { value = true; }

void read_value(const char* text, video::Length& value) {
  const std::string_view given = trimmed(text);
  const bool is_time = given.ends_with('s') || given.find_first_of(":.") != std::string_view::npos;
  value =
      is_time ? video::Length{.seconds = to_seconds(given)} : video::Length{.frames = to_count_or_all(text)};
  if (value.seconds == 0) value = {};
}

void read_value(const char* text, video::Pairing& value) {
  value = to_choice<video::Pairing>(text, {"auto", "order", "time"});
}

void read_value(const char* text, video::HardwareDecoding& value) {
  value = to_choice<video::HardwareDecoding>(text, {"auto", "on", "off"});
}

void read_value(const char* text, std::string& value) { value = text; }
void read_value(const char* text, std::optional<int>& value) { value = to_index(text); }
void read_value(const char* text, std::optional<video::Size>& value) { value = to_size(text); }
void read_value(const char* text, std::optional<video::Window>& value) { value = to_window(text); }
void read_value(const char* text, std::optional<video::Scaler>& value) { value = {to_scaler(text)}; }

void read_devices(std::string_view text, DeviceRequest& request) {
  request.all = trimmed(text) == "all";
  request.further.clear();
  if (!request.all) {
    for (const auto word : std::views::split(text, ','))
      request.further.push_back(to_index(std::string(trimmed({word.begin(), word.end()})).c_str()));
    if (request.further.empty()) fail_usage("must be a number, a list such as 0,1, or all");
  }
  request.index = request.all ? 0 : request.further.front();
  if (!request.all) request.further.erase(request.further.begin());
}

std::string backend_choices() { return fmt::format("auto, cpu, {}", fmt::join(backend_names(), ", ")); }

std::string to_backend(std::string_view text) {
  if (text != "auto" && text != "cpu" && std::ranges::count(backend_names(), text) == 0) {
    fail_usage("must be one of {}, not \"{}\"", backend_choices(), text);
  }
  return std::string(text);
}

}  // namespace lockstep::options
