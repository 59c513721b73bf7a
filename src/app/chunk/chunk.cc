#include "app/chunk/chunk.h"

#include <bit>

#include "app/chunk/cbor.h"
#include "app/chunk/digests.h"
#include "app/chunk/json.h"
#include "app/chunk/migration.h"
#include "core/fail.h"
#include "core/parse_exactly.h"

namespace lockstep::chunk {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Track, video, recipe, colour, model_labels, placements, feature_columns,
                                   diagnostics, bitrate, match, frames, first_pair, next_pair, times, marks,
                                   reference_changes, sums)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chunk, program, first, seconds, input, playlist_root, reference, tracks)

namespace {

static_assert(std::endian::native == std::endian::little, "sums are stored as they lie in memory");

constexpr Message kNoChunk{Severity::kError, "no_chunk", R"("{path}" is {kind}; --chunk writes chunks)"};
constexpr Message kDamagedChunk{
    Severity::kError, "damaged_chunk",
    R"("{path}" is damaged or cut short: its checksum is wrong. Score its range again)"};
constexpr Message kInvalidChunk{Severity::kError, "damaged_chunk",
                                R"("{path}" is not a valid chunk: {reason}. Score its range again)"};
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
    Chunk chunk = migrate(parse_cbor(body.substr(line_end + 1)), format).get<Chunk>();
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

}  // namespace lockstep::chunk
