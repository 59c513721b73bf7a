#include "app/chunk/merge.h"

#include <algorithm>
#include <tuple>

#include "app/chunk/recipe.h"
#include "app/job/findings.h"
#include "app/job/score_settings.h"
#include "core/fail.h"
#include "engine/score_writer.h"

namespace lockstep::chunk {
namespace {

constexpr Message kOtherInput{
    Severity::kError, "chunks_differ",
    R"("{chunk}" is of another input than "{first_chunk}": its "{path}" differs from that one's "{first_path}". Merge only chunks of the same videos)"};
constexpr Message kOtherLadder{
    Severity::kError, "chunks_differ",
    R"("{chunk}" has {renditions} renditions, and "{first_chunk}" has {first_renditions}; score every range with the same -d arguments)"};
constexpr Message kOtherOptions{
    Severity::kError, "chunks_differ",
    R"("{chunk}" was made with other options than "{first_chunk}": they differ in {setting}. Score every range with the same flags)"};

constexpr Message kOtherDefinition{
    Severity::kError, "chunks_differ",
    R"("{chunk}" is from an earlier version, whose {metric} is {definition}, and "{other}" has the current definition. Their scores differ, so score the earlier one's range again)"};

void check_no_former_definition(const Part& part, const Recipe& recipe, const Part& other,
                                const Recipe& others) {
  for (const StoredFeature& feature : recipe.features) {
    const auto is_todays = [&](const StoredFeature& twin) {
      return twin.metric == feature.metric && twin.former_definition.empty();
    };
    if (!feature.former_definition.empty() && std::ranges::any_of(others.features, is_todays))
      fail(kOtherDefinition, part.name, feature.metric, feature.former_definition, other.name);
  }
}

void check_same_video(const Part& first, const Video& ours, const Part& part, const Video& theirs) {
  const bool both_files = !ours.digest.empty() && !theirs.digest.empty();
  if (ours.info.format == theirs.info.format && ours.info.stream == theirs.info.stream &&
      (!both_files || ours.digest == theirs.digest))
    return;
  fail(kOtherInput, part.name, first.name, theirs.info.path, ours.info.path);
}

std::string differing_part(const Recipe& one, const Recipe& other) {
  if (one.subsample != other.subsample) return "subsample";
  if (one.models != other.models || one.predict != other.predict) return "models";
  if (one.features != other.features) return "metrics";
  if (one.colours != other.colours) return "the colour flags";
  return one.format != other.format ? "the scored format" : "";
}

void check_same_run(const Part& first, const Part& part) {
  const Chunk& ours = first.chunk;
  const Chunk& theirs = part.chunk;
  if (theirs.tracks.empty() || theirs.tracks.size() != ours.tracks.size()) {
    fail(kOtherLadder, part.name, theirs.tracks.size(), first.name, ours.tracks.size());
  }
  check_same_video(first, ours.reference, part, theirs.reference);
  std::string difference = differing_setting(ours.input, theirs.input);
  for (size_t i = 0; i < ours.tracks.size(); ++i) {
    check_same_video(first, ours.tracks[i].video, part, theirs.tracks[i].video);
    check_no_former_definition(first, ours.tracks[i].recipe, part, theirs.tracks[i].recipe);
    check_no_former_definition(part, theirs.tracks[i].recipe, first, ours.tracks[i].recipe);
    if (difference.empty()) difference = differing_part(ours.tracks[i].recipe, theirs.tracks[i].recipe);
  }
  if (!difference.empty()) {
    fail(kOtherOptions, part.name, first.name, difference);
  }
}

template <class Item, class Key = std::identity>
void add_new(std::vector<Item>& list, const std::vector<Item>& more, Key key = {}) {
  for (const Item& item : more) {
    if (std::ranges::count(list, key(item), key) == 0) list.push_back(item);
  }
}

void add_facts(job::Rendition& rendition, const Piece& piece) {
  const Track& track = *piece.track;
  add_new(rendition.diagnostics, track.diagnostics, std::mem_fn(&Diagnostic::message));
  add_new(rendition.feature_columns, track.feature_columns);
  add_new(rendition.placements, track.placements,
          [](const Placement& place) { return std::tie(place.metric, place.backend, place.unit); });
  const auto append = [&](auto& all, const auto& own) {
    if (own.size() == track.frames) all.insert(all.end(), own.begin() + piece.offset, own.end());
  };
  append(rendition.times, track.times);
  append(rendition.marks, track.marks);
  append(rendition.reference_changes, track.reference_changes);
}

job::Rendition prepare(const Part& part, const Track& track) {
  job::Rendition rendition;
  rendition.name = job::rendition_name(track.video.info.path);
  rendition.video = track.video.info;
  rendition.format = track.recipe.format;
  rendition.measured = track.recipe.measured;
  rendition.colour = track.colour;
  try {
    rendition.plan = plan_of(track.recipe);
    rendition.columns = rendition.plan->steps().columns;
    rendition.features = features_of(track.recipe);
    rendition.models = models_of(track.recipe);
  } catch (const Error& error) {
    fail(error.code(), "\"{}\" cannot be merged by this build: {}", part.name, error.what());
  }
  rendition.model_labels = track.model_labels;
  rendition.score_settings = job::describe_score_settings(rendition);
  return rendition;
}

job::Rendition join(std::span<const Part> parts, size_t index) {
  const Track& first = parts.front().chunk.tracks[index];
  job::Rendition rendition = prepare(parts.front(), first);
  const Pieces all = arrange(parts, index, rendition.plan->lead_in());
  const size_t frame_bytes = rendition.plan->steps().sums_bytes;
  ScoreWriter writer(rendition.plan->steps(), {&rendition.table, 1});
  double bits = 0;
  for (const Piece& piece : all.pieces) {
    const Track& track = *piece.track;
    if (track.sums.size() != track.frames * frame_bytes) {
      fail(
          "\"{}\" was made by another build: its sums have another size. Score its range again with this "
          "build",
          piece.part->name);
    }
    for (size_t i = piece.offset; i < track.frames; ++i) {
      FrameSums frame{rendition.frames++, std::vector<uint64_t>(frame_bytes / sizeof(uint64_t))};
      std::copy_n(track.sums.data() + i * frame_bytes, frame_bytes,
                  reinterpret_cast<uint8_t*>(frame.words.data()));
      writer.add(std::move(frame));
    }
    add_facts(rendition, piece);
    bits += track.bitrate.value_or(0) * piece.frames;
  }
  writer.flush();
  for (const StoredFeature& feature : first.recipe.features) {
    if (!feature.former_definition.empty())
      rendition.table.set_conditions(feature.metric,
                                     feature.former_definition + ", from the chunks of an earlier version");
  }
  rendition.match = all.match.value_or(video::Match());
  job::gather_findings(rendition, [&](const Diagnostic& diagnostic) { rendition.add(diagnostic); });
  if (first.bitrate) rendition.bitrate = bits / rendition.frames;
  if (first.recipe.predict) rendition.summarise(first.recipe.subsample);
  return rendition;
}

}  // namespace

Merge::Merge(std::vector<Part> parts) {
  if (parts.empty()) fail("there is no chunk to merge");
  std::ranges::stable_sort(parts, {}, [](const Part& part) { return part.chunk.first; });
  for (const Part& part : parts) {
    check_same_run(parts.front(), part);
    seconds_ += part.chunk.seconds;
  }
  const Chunk& first = parts.front().chunk;
  scored_ = {first.input, first.tracks.front().recipe.colours, {first.reference}};
  scored_.input.playlist_root = first.playlist_root;
  subsample_ = first.tracks.front().recipe.subsample;
  predicts_ = first.tracks.front().recipe.predict;
  for (size_t i = 0; i < first.tracks.size(); ++i) {
    scored_.videos.push_back(first.tracks[i].video);
    recipes_.push_back(first.tracks[i].recipe);
    renditions_.push_back(join(parts, i));
  }
}

std::vector<std::string> Merge::locations() const {
  std::vector<std::string> paths;
  paths.reserve(scored_.videos.size());
  for (const Video& video : scored_.videos) paths.push_back(video.location);
  return paths;
}

}  // namespace lockstep::chunk
