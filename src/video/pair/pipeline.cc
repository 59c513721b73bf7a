#include "video/pair/pipeline.h"

#include <algorithm>
#include <utility>

#include "video/convert/conversion.h"
#include "video/convert/memory_frames.h"
#include "video/pair/tee.h"
#include "video/read/decoding.h"

namespace lockstep::video {
namespace {

// Reading far ahead pays only where scoring outruns one reader, which takes many cores or a GPU.
size_t frames_ahead(const Format& format, unsigned threads, size_t videos) {
  constexpr size_t kMostFrames = 8;
  constexpr size_t kMostBytes = size_t{256} << 20;
  const size_t bytes = videos * PictureLayout(format, format.planes()).bytes;
  return std::clamp<size_t>(std::min(threads / videos, kMostBytes / bytes), 1, kMostFrames);
}

// A GPU's decoder has few surfaces to spare.
constexpr size_t kSurfacesAhead = 2;

bool uses_module(const SourceInfo& stored, const Recipe& recipe) {
  return stored.needs_decoder() || recipe.filtered;
}

// FFmpeg's filters need their frames on the host.
Destination suited_to(const Video& video, const Recipe& recipe, Destination destination) {
  if (recipe.filtered || !video.info().hardware_obstacle.empty()) destination.decoders = nullptr;
  return destination;
}

}  // namespace

std::unique_ptr<Source> Pipeline::open(Video& video, const Recipe& recipe, Destination destination) const {
  destination = suited_to(video, recipe, std::move(destination));
  std::unique_ptr<Source> source = convert(video.open(), recipe, destination, /*shared=*/false);
  source->start(destination);
  return source;
}

std::unique_ptr<Source> Pipeline::open_session(const Video& video, const Recipe& recipe,
                                               Destination destination) const {
  std::unique_ptr<Source> source = video.open_another();
  const SourceInfo stored = source->info();
  source = read_ahead(filter(std::move(source), recipe), Overlap::kReading, kSurfacesAhead,
                      Place::kBeforeConversion);
  source = read_ahead(convert_frames(std::move(source), stored, recipe), Overlap::kNone, /*frames=*/1,
                      Place::kLast);
  source->start(suited_to(video, recipe, std::move(destination)));
  return source;
}

std::vector<std::unique_ptr<Source>> Pipeline::open_shared(Video& video, std::span<const Recipe> recipes,
                                                           std::span<const Destination> destinations) const {
  std::vector<std::unique_ptr<Source>> sources;
  if (recipes.size() == 1) {
    sources.push_back(open(video, recipes.front(), destinations.front()));
    return sources;
  }
  const Upstream upstream = video.info().needs_decoder() ? Upstream::kDecodesOrConverts : Upstream::kReads;
  sources = tee(overlap(video.open(), upstream, Place::kBeforeConversion), recipes.size());
  for (size_t i = 0; i < sources.size(); ++i) {
    Destination destination = destinations[i];
    destination.decoders = nullptr;
    sources[i] = convert(std::move(sources[i]), recipes[i], destination, /*shared=*/true);
    sources[i]->start(destination);
  }
  return sources;
}

std::unique_ptr<Source> Pipeline::filter(std::unique_ptr<Source> source, const Recipe& recipe) const {
  constexpr unsigned kMostScalers = 8;
  const SourceInfo stored = source->info();
  if (stored.in_memory()) source = adopt_memory_frames(std::move(source), recipe);
  if (!uses_module(stored, recipe)) return source;
  const std::string need = fmt::format("\"{}\" must be converted from {} to {}{}", stored.path,
                                       stored.format.describe(), recipe.format.describe(),
                                       stored.format == recipe.format ? " in other colours or fields" : "");
  const unsigned threads = std::clamp<unsigned>(threads_ / videos_, 1, kMostScalers);
  return load_decoding(settings_, need).convert(std::move(source), recipe, threads);
}

std::unique_ptr<Source> Pipeline::convert(std::unique_ptr<Source> source, const Recipe& recipe,
                                          const Destination& destination, bool shared) const {
  const SourceInfo stored = source->info();
  const bool reading_waits = uses_module(stored, recipe) || stored.origin == Origin::kDeviceMemory;
  Upstream upstream = reading_waits ? Upstream::kDecodesOrConverts : Upstream::kReads;
  source = filter(std::move(source), recipe);
  // Reading goes on while the device converts a frame.
  if (destination.decoders && destination.decoders->engines(stored) > 0) {
    source = read_ahead(std::move(source), threads_ < 2 ? Overlap::kNone : Overlap::kReading,
                        threads_ < 2 ? 1 : kSurfacesAhead, Place::kBeforeConversion);
  } else if (destination.convert_on_device && recipe.resampled && !recipe.filtered && !shared) {
    source = overlap(std::move(source), std::exchange(upstream, Upstream::kDecodesOrConverts),
                     Place::kBeforeConversion);
  }
  return overlap(convert_frames(std::move(source), stored, recipe), shared ? Upstream::kIsShared : upstream,
                 Place::kLast);
}

// Pipes and shared sources are read by the calling thread alone.
std::unique_ptr<Source> Pipeline::overlap(std::unique_ptr<Source> source, Upstream upstream,
                                          Place place) const {
  // A run of B-frames comes out of a decoder all at once, so there is room for this many more frames.
  constexpr size_t kBurst = 3;
  if (threads_ < 2) return read_ahead(std::move(source), Overlap::kNone, /*frames=*/1, place);
  if (upstream == Upstream::kIsShared || !source->info().seekable)
    return read_ahead(std::move(source), Overlap::kFills, /*frames=*/1, place);
  const size_t frames = frames_ahead(source->info().format, threads_, videos_);
  return upstream == Upstream::kReads
             ? read_ahead(std::move(source), Overlap::kFills, frames, place)
             : read_ahead(std::move(source), Overlap::kReading, frames + kBurst, place);
}

}  // namespace lockstep::video
