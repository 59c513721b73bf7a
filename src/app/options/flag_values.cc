#include "app/options/flag_values.h"

#include <cerrno>
#include <cstdlib>

#include "core/parse_exactly.h"
#include "core/trimmed.h"
#include "lockstep/device.h"

namespace lockstep::options {
namespace {

// Any C base, as libvmaf reads numbers.
uint64_t to_bits(const char* text) {
  char* end = nullptr;
  errno = 0;
  const uint64_t number = std::strtoull(text, &end, 0);
  if (end == text || *end != '\0' || errno != 0) fail_usage("must be a whole number, not \"{}\"", text);
  return number;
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

}  // namespace lockstep::options
