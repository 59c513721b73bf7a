#include "app/chunk/chunk.h"

#include <bit>
#include <nlohmann/json.hpp>

#include "app/chunk/digests.h"
#include "app/chunk/migration.h"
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

// Those that decide which pictures are scored.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputSettings, raw_format, skip_reference, skip_distorted, max_pairs,
                                   pairing, align, shortest, scaler, display, crop, crop_offset, deinterlace,
                                   widen_by_shift_only, keep_colours, allow_decode_errors, no_film_grain)

}  // namespace video

namespace chunk {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredFeature, metric, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredModel, version, text, name, disable_clip, enable_transform, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, format, measured, colours, subsample, predict, features, models)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Video, info, location, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Track, video, recipe, colour, model_labels, placements, feature_columns,
                                   diagnostics, bitrate, frames, first_pair, next_pair, times, sums)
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
    return migrate(nlohmann::json::from_cbor(cbor), format).get<Chunk>();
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
