#include "app/chunk/merge.h"

#include <algorithm>
#include <tuple>

#include "app/chunk/digests.h"
#include "app/chunk/recipe.h"
#include "core/fail.h"
#include "engine/score_writer.h"
#include "video/read/messages.h"

namespace lockstep::chunk {
namespace {

constexpr Message kOtherInput{
    Severity::kError, "chunks_differ",
    R"("{chunk}" is of another input than "{first_chunk}": its "{path}" differs from that one's "{first_path}")"};
constexpr Message kOtherLadder{
    Severity::kError, "chunks_differ",
    R"("{chunk}" has {renditions} renditions, and "{first_chunk}" has {first_renditions})"};
constexpr Message kOtherOptions{
    Severity::kError, "chunks_differ",
    R"("{chunk}" was made with other options than "{first_chunk}": they differ in {setting})"};
constexpr Message kStartMissing{Severity::kError, "chunk_missing",
                                R"(the range 0:{end} is missing, before "{next_chunk}")"};
constexpr Message kEndMissing{Severity::kError, "chunk_missing",
                              R"(the range {first}: is missing: the clip goes on after "{chunk}")"};
constexpr Message kRangeMissing{
    Severity::kError, "chunk_missing",
    R"(the range {first}:{end} is missing, between "{chunk}" and "{next_chunk}")"};
constexpr Message kOverlap{Severity::kError, "chunks_overlap",
                           R"("{chunk}" and "{next_chunk}" overlap: both have the range {first}:{end})"};
constexpr Message kNoSeam{
    Severity::kError, "chunks_differ",
    R"("{next_chunk}" does not continue "{chunk}": they saw other pictures as frame {frame}. Their inputs differ, )"
    "or their machines scale differently, which --scaler bicubic+accurate_rnd+bitexact prevents"};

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
    if (difference.empty()) difference = differing_part(ours.tracks[i].recipe, theirs.tracks[i].recipe);
  }
  if (!difference.empty()) {
    fail(kOtherOptions, part.name, first.name, difference);
  }
}

using Parts = std::vector<const Part*>;

// Those that have frames of a rendition, which may be shorter than others. The parts are in order.
Parts covering(std::span<const Part> all, size_t track) {
  Parts parts;
  for (const Part& part : all) {
    if (part.chunk.tracks[track].frames > 0) parts.push_back(&part);
  }
  const Part& first = parts.empty() ? all.front() : *parts.front();
  if (parts.empty() || first.chunk.first != 0) fail(kStartMissing, first.chunk.first, first.name);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Part& part = *parts[i];
    const Track& ours = part.chunk.tracks[track];
    const uint64_t end = uint64_t{part.chunk.first} + ours.frames;
    if (i + 1 == parts.size()) {
      if (!ours.next_pair.empty()) fail(kEndMissing, end, part.name);
      break;
    }
    const Part& next = *parts[i + 1];
    const Track& theirs = next.chunk.tracks[track];
    if (next.chunk.first > end) {
      fail(kRangeMissing, end, next.chunk.first, part.name, next.name);
    }
    if (next.chunk.first < end) {
      fail(kOverlap, part.name, next.name, next.chunk.first,
           std::min(end, uint64_t{next.chunk.first} + theirs.frames));
    }
    if (ours.next_pair != theirs.first_pair) {
      fail(kNoSeam, next.name, part.name, end);
    }
  }
  return parts;
}

template <class Item, class Key = std::identity>
void add_new(std::vector<Item>& list, const std::vector<Item>& more, Key key = {}) {
  for (const Item& item : more) {
    if (std::ranges::count(list, key(item), key) == 0) list.push_back(item);
  }
}

// Each chunk notices a misalignment anew, at its own first frame.
std::string_view subject_of(const Diagnostic& diagnostic) {
  return is(diagnostic, video::kMisaligned) ? diagnostic.code : diagnostic.message;
}

void add_facts(job::Rendition& rendition, const Track& track) {
  add_new(rendition.diagnostics, track.diagnostics, subject_of);
  add_new(rendition.feature_columns, track.feature_columns);
  add_new(rendition.placements, track.placements,
          [](const Placement& place) { return std::tie(place.metric, place.backend, place.unit); });
  rendition.times.insert(rendition.times.end(), track.times.begin(), track.times.end());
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
    rendition.models = models_of(track.recipe);
  } catch (const Error& error) {
    fail(error.code(), "\"{}\" cannot be merged by this build: {}", part.name, error.what());
  }
  rendition.model_labels = track.model_labels;
  return rendition;
}

job::Rendition join(const Parts& parts, size_t index) {
  const Track& first = parts.front()->chunk.tracks[index];
  job::Rendition rendition = prepare(*parts.front(), first);
  const size_t frame_bytes = rendition.plan->steps().sums_bytes;
  ScoreWriter writer(rendition.plan->steps(), {&rendition.table, 1});
  double bits = 0;
  for (const Part* part : parts) {
    const Track& track = part->chunk.tracks[index];
    if (track.sums.size() != track.frames * frame_bytes) {
      fail("\"{}\" was made by another build: its sums have another size", part->name);
    }
    for (size_t i = 0; i < track.frames; ++i) {
      FrameSums frame{rendition.frames++, std::vector<uint64_t>(frame_bytes / sizeof(uint64_t))};
      std::copy_n(track.sums.data() + i * frame_bytes, frame_bytes,
                  reinterpret_cast<uint8_t*>(frame.words.data()));
      writer.add(std::move(frame));
    }
    add_facts(rendition, track);
    bits += track.bitrate.value_or(0) * track.frames;
  }
  writer.flush();
  if (first.bitrate) rendition.bitrate = bits / rendition.frames;
  if (first.recipe.predict) rendition.summarise(first.recipe.subsample);
  return rendition;
}

// Empty if it is gone or has changed.
std::string find_again(const Video& video) {
  for (const std::string& path : {video.location, video.info.path}) {
    if (!video.digest.empty() && digest_of_file(path) == video.digest) return path;
  }
  return "";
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
  reading_ = {.input = first.input, .colours = first.tracks.front().recipe.colours};
  reading_.input.playlist_root = first.playlist_root;
  reading_.input.as_is = true;  // The pictures have been accepted already.
  subsample_ = first.tracks.front().recipe.subsample;
  predicts_ = first.tracks.front().recipe.predict;
  videos_.push_back(first.reference);
  for (size_t i = 0; i < first.tracks.size(); ++i) {
    videos_.push_back(first.tracks[i].video);
    renditions_.push_back(join(covering(parts, i), i));
  }
}

std::vector<std::string> Merge::locations() const {
  std::vector<std::string> paths;
  paths.reserve(videos_.size());
  for (const Video& video : videos_) paths.push_back(video.location);
  return paths;
}

bool Merge::fetch(size_t rendition, std::span<const uint32_t> frames, const job::PairVisitor& visit) const {
  job::Settings settings = reading_;
  settings.input.reference = find_again(videos_.front());
  settings.input.distorted = {find_again(videos_.at(rendition + 1))};
  settings.input.stream_reference = reference().stream;
  settings.input.stream_distorted = renditions_.at(rendition).video.stream;
  if (settings.input.reference.empty() || settings.input.distorted.front().empty()) return false;
  try {
    return job::Job(std::move(settings)).fetch(0, frames, visit);
  } catch (
      const Error&) {  // A playlist may have lost its segments, and the scores stand without the pictures.
    return false;
  }
}

}  // namespace lockstep::chunk
