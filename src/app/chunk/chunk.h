// A chunk: the raw sums of a range of frames, and all else that a merge needs. docs/chunks.md has its file.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lockstep/model.h"
#include "lockstep/plan.h"
#include "video/match/defects.h"
#include "video/match/match.h"
#include "video/read/settings.h"
#include "video/read/source_info.h"

namespace lockstep::chunk {

struct StoredFeature {
  std::string metric;
  OptionMap options;  // those that are not the default

  // Names the definition that its sums follow, if that is no longer the metric's. They then give that one's
  // scores.
  std::string former_definition;

  bool operator==(const StoredFeature&) const = default;
};

struct StoredModel {
  std::string version;  // empty for a file
  std::string text;     // of a file
  std::string name;
  bool disable_clip = false;
  bool enable_transform = false;
  std::vector<OptionMap> options;  // of each input, and then of each member's

  bool operator==(const StoredModel&) const = default;
};

// What turns a rendition's sums into scores.
struct Recipe {
  Format format;
  Format measured;                     // differs if a model converts the pictures
  std::array<ColourSpace, 2> colours;  // as job::Settings has them
  unsigned subsample = 1;
  bool predict = true;
  std::vector<StoredFeature> features;
  std::vector<StoredModel> models;
};

struct Video {
  video::SourceInfo info;
  std::string location;  // an absolute path
  std::string digest;    // empty unless it is a regular file
};

// One rendition's share of a chunk.
struct Track {
  Video video;
  Recipe recipe;
  video::Colour colour;
  std::vector<std::string> model_labels;
  std::vector<Placement> placements;
  std::vector<std::string> feature_columns;
  std::vector<Diagnostic> diagnostics;
  std::optional<double> bitrate;

  std::optional<video::Match>
      match;  // of the whole clip, as far as this chunk knows it; older formats have none

  uint32_t frames = 0;
  std::string first_pair;  // a digest of its pictures
  std::string next_pair;   // likewise of the pair after the last; empty where the clip ends
  std::vector<double> times;
  std::vector<video::Marks> marks;
  std::vector<float> reference_changes;  // empty if they were not measured
  std::vector<uint8_t> sums;             // frame after frame
};

struct Chunk {
  std::string program;  // its version
  uint32_t first = 0;
  double seconds = 0;
  video::InputSettings input;  // of the whole run, without paths
  std::string playlist_root;   // as an absolute path; only for reading the videos again
  Video reference;
  std::vector<Track> tracks;
};

inline constexpr std::string_view kSignature = "lockstep chunk ";

std::string encode(const Chunk& chunk);

// Throws an Error that starts with `name` if the bytes are no chunk, are damaged, or are of a later format.
Chunk decode(std::string_view bytes, std::string_view name);

// The name of a setting in which they differ; empty if there is none.
std::string differing_setting(const video::InputSettings& one, const video::InputSettings& other);

}  // namespace lockstep::chunk
