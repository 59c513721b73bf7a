#include "video/pair/pipeline.h"

#include <algorithm>

#include "video/convert/surfaces.h"
#include "video/convert/widen.h"
#include "video/pair/tee.h"
#include "video/read/decoding.h"
#include "video/read/read_ahead.h"

namespace lockstep::video {
namespace {

// Reading far ahead pays only where scoring outruns one reader, which takes many cores or a GPU.
size_t frames_ahead(const Format& format, unsigned threads, size_t videos) {
  constexpr size_t kMostFrames = 8;
  constexpr size_t kMostBytes = size_t{256} << 20;
  const size_t bytes = videos * PictureLayout(format, format.planes()).bytes;
  return std::clamp<size_t>(std::min(threads / videos, kMostBytes / bytes), 1, kMostFrames);
}

// The GPU only repacks and shifts.
bool stays_on_device(const Recipe& recipe, const SourceInfo& stored) {
  return stored.kind == Kind::kDecoded && !recipe.filtered &&
         (!recipe.repeat_top_bits || recipe.format.depth == stored.format.depth);
}

}  // namespace

std::unique_ptr<Source> Pipeline::open(Video& video, const Recipe& recipe, Destination destination) const {
  destination.decode_on_device &= stays_on_device(recipe, video.info());
  std::unique_ptr<Source> source = convert(video.open(), recipe, destination, /*shared=*/false);
  source->start(destination);
  return source;
}

std::vector<std::unique_ptr<Source>> Pipeline::open_shared(Video& video, std::span<const Recipe> recipes,
                                                           std::span<const Destination> destinations) const {
  std::vector<std::unique_ptr<Source>> sources;
  if (recipes.size() == 1) {
    sources.push_back(open(video, recipes.front(), destinations.front()));
    return sources;
  }
  const Upstream upstream =
      video.info().kind == Kind::kDecoded ? Upstream::kDecodesOrConverts : Upstream::kReads;
  sources = tee(overlap(video.open(), upstream), recipes.size());
  for (size_t i = 0; i < sources.size(); ++i) {
    Destination destination = destinations[i];
    destination.decode_on_device = false;
    sources[i] = convert(std::move(sources[i]), recipes[i], destination, /*shared=*/true);
    sources[i]->start(destination);
  }
  return sources;
}

std::unique_ptr<Source> Pipeline::convert(std::unique_ptr<Source> source, const Recipe& recipe,
                                          const Destination& destination, bool shared) const {
  const SourceInfo stored = source->info();
  const bool uses_module = stored.kind == Kind::kDecoded || recipe.filtered;
  if (uses_module) {
    constexpr unsigned kMostScalers = 8;
    const std::string need = fmt::format("\"{}\" must be converted from {} to {}{}", stored.path,
                                         stored.format.describe(), recipe.format.describe(),
                                         stored.format == recipe.format ? " in other colours or fields" : "");
    const unsigned threads = std::clamp<unsigned>(threads_ / videos_, 1, kMostScalers);
    source = load_decoding(settings_, need).convert(std::move(source), recipe, threads);
  }
  if (destination.decode_on_device) {
    // The decoder goes on while a surface is copied.
    source = import_surfaces(overlap(std::move(source), Upstream::kDecodesOrConverts), recipe.format);
  }
  if (uses_module || stored.format != recipe.format)
    source = widen(std::move(source), recipe.format, recipe.repeat_top_bits);
  if (shared) return overlap(std::move(source), Upstream::kIsShared);
  return overlap(std::move(source), uses_module ? Upstream::kDecodesOrConverts : Upstream::kReads);
}

// Pipes and shared sources are read by the calling thread alone.
std::unique_ptr<Source> Pipeline::overlap(std::unique_ptr<Source> source, Upstream upstream) const {
  constexpr size_t kBurst = 3;  // A run of B-frames comes out of a decoder all at once.
  if (threads_ < 2) return read_ahead(std::move(source), Overlap::kNone, 1);
  if (upstream == Upstream::kIsShared || !source->info().seekable)
    return read_ahead(std::move(source), Overlap::kFills, 1);
  const size_t frames = frames_ahead(source->info().format, threads_, videos_);
  return upstream == Upstream::kReads ? read_ahead(std::move(source), Overlap::kFills, frames)
                                      : read_ahead(std::move(source), Overlap::kReading, frames + kBurst);
}

}  // namespace lockstep::video
