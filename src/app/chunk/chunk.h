// A chunk holds the raw sums of a range of frames, and everything else that a merge needs. docs/chunks.md
// describes its file.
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
  // Only the options that differ from the defaults are stored.
  OptionMap options;

  // If the sums follow an earlier definition of the metric, this names it. They then give the scores of that
  // definition.
  std::string former_definition;

  bool operator==(const StoredFeature&) const = default;
};

struct StoredModel {
  // A model is stored either by its version or, if it came from a file, as that file's text.
  std::string version;
  std::string text;
  std::string name;
  bool disable_clip = false;
  bool enable_transform = false;
  // These are the options of each input, followed by those of each member model's inputs.
  std::vector<OptionMap> options;

  bool operator==(const StoredModel&) const = default;
};

// A recipe holds everything that is needed to turn a rendition's sums into scores.
struct Recipe {
  Format format;
  // This differs from `format` if a model converts the pictures.
  Format measured;
  // See job::Settings::colours.
  std::array<ColourSpace, 2> colours;
  unsigned subsample = 1;
  bool predict = true;
  std::vector<StoredFeature> features;
  std::vector<StoredModel> models;
};

struct Video {
  video::SourceInfo info;
  // The location is the video's absolute path.
  std::string location;
  // The digest is empty unless the video is a regular file.
  std::string digest;
};

// A track is one rendition's part of a chunk.
struct Track {
  Video video;
  Recipe recipe;
  video::Colour colour;
  std::vector<std::string> model_labels;
  std::vector<Placement> placements;
  std::vector<std::string> feature_columns;
  std::vector<Diagnostic> diagnostics;
  std::optional<double> bitrate;

  // This is the match of the whole clip, as far as this chunk knows it. Older formats have none.
  std::optional<video::Match> match;

  uint32_t frames = 0;
  // These are digests of the pictures of the first pair, and of the pair after the last. The merge compares
  // them at each seam. `next_pair` is empty where the clip ends.
  std::string first_pair;
  std::string next_pair;
  std::vector<double> times;
  std::vector<video::Marks> marks;
  // This is empty if the changes were not measured.
  std::vector<float> reference_changes;
  // The sums are stored frame after frame.
  std::vector<uint8_t> sums;
};

struct Chunk {
  // This is the version of the program that wrote the chunk.
  std::string program;
  uint32_t first = 0;
  double seconds = 0;
  // These are the settings of the whole run, without its paths.
  video::InputSettings input;
  // This absolute path is needed only to read the videos again.
  std::string playlist_root;
  Video reference;
  std::vector<Track> tracks;
};

inline constexpr std::string_view kSignature = "lockstep chunk ";

std::string encode(const Chunk& chunk);

// Throws an Error that starts with `name` if the bytes are not a chunk, are damaged, or are of a later
// format.
Chunk decode(std::string_view bytes, std::string_view name);

// Returns the name of a setting in which the two differ, or nothing if there is none.
std::string differing_setting(const video::InputSettings& one, const video::InputSettings& other);

}  // namespace lockstep::chunk
