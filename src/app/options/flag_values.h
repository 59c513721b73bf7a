// Reads the values of flags. Each throws a UsageError that says what the value must be.
#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "app/options/arguments.h"
#include "core/usage_error.h"
#include "video/read/settings.h"

namespace lockstep::options {

// Cuts the number to 32 bits as libvmaf does, so that -1 is all ones.
uint32_t to_mask(const char* text);

uint32_t to_count(const char* text);

// Reads a count, or -1, which gives the largest count.
uint32_t to_count_or_all(const char* text);

int to_side(const char* text);
int to_index(const char* text);
int to_depth(const char* text);
Chroma to_chroma(std::string_view text);
std::string to_backend(std::string_view text);
std::string backend_choices();

// There is one overload for each type of setting that a job::InputFlag can have.
void read_value(const char* text, bool& value);
void read_value(const char* text, video::Length& value);
void read_value(const char* text, video::Pairing& value);
void read_value(const char* text, video::HardwareDecoding& value);
void read_value(const char* text, std::string& value);
void read_value(const char* text, std::optional<int>& value);
void read_value(const char* text, std::optional<video::Size>& value);
void read_value(const char* text, std::optional<video::Window>& value);
void read_value(const char* text, std::optional<video::Scaler>& value);

// Reads one index, several with commas between them, or "all".
void read_devices(std::string_view text, DeviceRequest& request);

// `names` must be in the order of the enumeration.
template <class Enum>
Enum to_choice(std::string_view text, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find(names, text);
  if (found == names.end())
    fail_usage("must be one of {}, not \"{}\"", fmt::join(std::span(names), ", "), text);
  return static_cast<Enum>(found - names.begin());
}

}  // namespace lockstep::options
