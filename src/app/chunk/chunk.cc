#include "app/chunk/chunk.h"

#include <bit>
#include <nlohmann/json.hpp>

#include "app/chunk/digests.h"
#include "app/chunk/migration.h"
#include "app/job/input_flags.h"
#include "core/parse_exactly.h"
#include "core/syntax_check.h"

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

// A change of rate makes a run of every few frames, so runs are stored without names.
void to_json(nlohmann::json& to, const FrameMap& map) {
  to = nlohmann::json::array();
  for (const Run& run : map.runs()) to.push_back({run.reference, run.distorted, run.length, run.step});
}

void from_json(const nlohmann::json& from, FrameMap& map) {
  map = {};
  for (const auto& [reference, distorted, length, step] : from.get<std::vector<std::array<uint64_t, 4>>>()) {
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

void to_json(nlohmann::json& to, const InputSettings& settings) {
  visit_stored(settings, [&](const std::string& name, const auto& value) { to[name] = value; });
}

void from_json(const nlohmann::json& from, InputSettings& settings) {
  visit_stored(settings, [&](const std::string& name, auto& value) { from.at(name).get_to(value); });
}

}  // namespace video

namespace chunk {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredFeature, metric, options, former_definition)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredModel, version, text, name, disable_clip, enable_transform, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, format, measured, colours, subsample, predict, features, models)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Video, info, location, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Track, video, recipe, colour, model_labels, placements, feature_columns,
                                   diagnostics, bitrate, match, frames, first_pair, next_pair, times, marks,
                                   sums)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chunk, program, first, seconds, input, playlist_root, reference, tracks)

namespace {

static_assert(std::endian::native == std::endian::little, "sums are stored as they lie in memory");

constexpr Message kNoChunk{Severity::kError, "no_chunk", R"("{path}" is {kind}; --chunk writes chunks)"};
constexpr Message kDamagedChunk{
    Severity::kError, "damaged_chunk",
    R"("{path}" is damaged or cut short: its checksum is wrong. Score its range again)"};
constexpr Message kInvalidChunk{Severity::kError, "damaged_chunk", R"("{path}" is no valid chunk: {reason})"};
constexpr Message kUnknownFormat{
    Severity::kError, "unknown_chunk_format",
    R"("{path}" has another version of the chunk format than {oldest} to {newest}; merge it with the program )"
    "that wrote it, or a later one"};

}  // namespace

std::string encode(const Chunk& chunk) {
  std::string bytes = fmt::format("{}{}\n", kSignature, kFormatVersion);
  nlohmann::json::to_cbor(chunk, bytes);
  return bytes + digest_of(bytes);
}

Chunk decode(std::string_view bytes, std::string_view name) {
  if (!bytes.starts_with(kSignature)) fail(kNoChunk, name, bytes.empty() ? "empty" : "no chunk");
  const std::string_view checked = bytes.substr(0, bytes.size() - std::min(bytes.size(), kDigestLength));
  if (checked.size() < kSignature.size() || bytes.substr(checked.size()) != digest_of(checked)) {
    fail(kDamagedChunk, name);
  }
  const std::string_view body = checked.substr(kSignature.size());
  const size_t line_end = body.find('\n');
  const int format = parse_exactly<int>(body.substr(0, line_end)).value_or(0);
  if (format < kOldestFormatVersion || format > kFormatVersion)
    fail(kUnknownFormat, name, kOldestFormatVersion, kFormatVersion);
  try {
    const std::string_view cbor = body.substr(line_end + 1);
    SyntaxCheck check("CBOR");
    nlohmann::json::sax_parse(cbor, &check, nlohmann::json::input_format_t::cbor);
    Chunk chunk = migrate(nlohmann::json::from_cbor(cbor), format).get<Chunk>();
    for (Track& track : chunk.tracks) migrate_sums(track, format);
    return chunk;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    fail(kInvalidChunk, name, error.what());
  }
}

std::string differing_setting(const video::InputSettings& one, const video::InputSettings& other) {
  const nlohmann::json ours = one;
  const nlohmann::json theirs = other;
  for (const auto& [name, value] : ours.items()) {
    if (theirs.at(name) != value) return name;
  }
  return "";
}

}  // namespace chunk
}  // namespace lockstep
