// Defines how the values that chunks and snapshots share are stored. A change here changes both formats.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/chunk/chunk.h"
#include "app/job/input_flags.h"

namespace lockstep::chunk {

template <class T>
constexpr bool holds_whole_numbers() {
  if constexpr (requires { typename T::value_type; }) return holds_whole_numbers<typename T::value_type>();
  return std::is_integral_v<T> || std::is_enum_v<T>;
}

inline bool has_float(const nlohmann::json& value) {
  return value.is_array() ? std::any_of(value.begin(), value.end(), has_float) : value.is_number_float();
}

// The library would cast a float to a whole number, which is undefined if it does not fit.
template <class T>
void read_stored(const nlohmann::json& from, T& value) {
  if (holds_whole_numbers<T>() && has_float(from))
    throw std::invalid_argument("it has a float where a whole number belongs");
  from.get_to(value);
}

}  // namespace lockstep::chunk

// NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE reads each member through this macro.
#undef NLOHMANN_JSON_FROM
#define NLOHMANN_JSON_FROM(member) \
  ::lockstep::chunk::read_stored(nlohmann_json_j.at(#member), nlohmann_json_t.member);

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& value) { to = value ? json(*value) : json(); }
  static void from_json(const json& from, std::optional<T>& value) {
    value = from.is_null() ? std::nullopt : std::optional(from.get<T>());
  }
};

template <>
struct nlohmann::adl_serializer<std::vector<uint8_t>> {
  static void to_json(json& to, const std::vector<uint8_t>& bytes) { to = json::binary(bytes); }
  static void from_json(const json& from, std::vector<uint8_t>& bytes) { bytes = from.get_binary(); }
};

template <>
struct nlohmann::adl_serializer<lockstep::Diagnostic::Value> {
  static void to_json(json& to, const lockstep::Diagnostic::Value& value) {
    std::visit([&](const auto& held) { to = held; }, value);
  }
  static void from_json(const json& from, lockstep::Diagnostic::Value& value) {
    if (from.is_string()) {
      value = from.get<std::string>();
    } else if (from.is_number_float()) {
      value = from.get<double>();
    } else {
      value = from.get<int64_t>();
    }
  }
};

namespace lockstep {

NLOHMANN_JSON_SERIALIZE_ENUM(Severity, {{Severity::kWarning, "warning"}, {Severity::kNote, "note"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, severity, code, fields, message)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Format, width, height, depth, chroma)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColourSpace, range, primaries, transfer, matrix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Placement, metric, backend, unit)

namespace video {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Colour, range, matrix, primaries, transfer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceInfo, path, codec, stream, format, frame_rate)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Length, frames, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scaler, flags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Window, left, top, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Interpretation, crop, range, matrix, telecined)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameSpan, first, frames, start, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, diagnostic, side, span)

// Runs are stored as arrays without field names, since a change of frame rate makes a new run every few
// frames.
inline void to_json(nlohmann::json& to, const FrameMap& map) {
  to = nlohmann::json::array();
  for (const Run& run : map.runs()) to.push_back({run.reference, run.distorted, run.length, run.step});
}

inline void from_json(const nlohmann::json& from, FrameMap& map) {
  map = {};
  std::vector<std::array<uint64_t, 4>> runs;
  chunk::read_stored(from, runs);
  for (const auto& [reference, distorted, length, step] : runs) {
    const FramePair last = map.at(map.size() - 1).value_or(FramePair());
    if (reference < last.reference || distorted < last.distorted ||
        std::max({reference, distorted, step}) > kMaxFrames || map.endless() || length > FrameMap::kEndless)
      throw std::invalid_argument("its frame map is out of order");
    map.append(Run{reference, distorted, length, step});
  }
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Match, frames, reference, distorted, findings, complete, indexed)

// Visits the settings that decide which pictures are scored, each with its name.
template <class Settings, class Visit>
void visit_stored(Settings& settings, Visit visit) {
  for (const job::InputFlag& flag : job::input_flags()) {
    if (flag.scope == job::InputFlag::Scope::kPairs)
      std::visit([&](auto member) { visit(std::string(flag.name), settings.*member); }, flag.member);
  }
  visit("raw_format", settings.raw_format);
  visit("widen_by_shift_only", settings.widen_by_shift_only);
  visit("keep_colours", settings.keep_colours);
}

inline void to_json(nlohmann::json& to, const InputSettings& settings) {
  visit_stored(settings, [&](const std::string& name, const auto& value) { to[name] = value; });
}

inline void from_json(const nlohmann::json& from, InputSettings& settings) {
  visit_stored(settings,
               [&](const std::string& name, auto& value) { chunk::read_stored(from.at(name), value); });
}

}  // namespace video

namespace chunk {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Video, info, location, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredFeature, metric, options, former_definition)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredModel, version, text, name, disable_clip, enable_transform, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, format, measured, colours, subsample, predict, features, models)

}  // namespace chunk
}  // namespace lockstep
