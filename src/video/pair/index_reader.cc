#include "video/pair/index_reader.h"

#include "core/fail.h"
#include "video/match/messages.h"
#include "video/pair/segment_reader.h"
#include "video/read/checkpoint.h"

namespace lockstep::video {
namespace {

Track open_for_index(const VideoPair& videos, Side side, Destination destination) {
  destination.chroma = false;
  destination.thumbnails = true;
  destination.sparse_chroma_from = 0;
  Inputs& inputs = videos.inputs;
  const WarningSink& report = inputs.sink(videos.rendition);
  if (destination.sessions > 1) {
    if (inputs.release_sessions) inputs.release_sessions();
    return {
        read_thumbnails_in_segments(inputs.pipeline(), videos.video(side), videos.recipe(side), destination),
        report};
  }
  // This many idle cores decode as fast as two sessions of a GPU's decoder, which take half a second to open.
  constexpr unsigned kManyThreads = 12;
  if (inputs.threads() >= kManyThreads) destination.decoders = nullptr;
  inputs.catch_up_pipes();
  return {inputs.pipeline().open(videos.video(side), videos.recipe(side), destination), report};
}

}  // namespace

IndexReader::IndexReader(const VideoPair& videos, Side side, uint64_t first, Destination destination)
    : recipe_(videos.recipe(side)),
      track_(open_for_index(videos, side, std::move(destination))),
      first_(first) {}

void IndexReader::start_at(uint64_t first) {
  index_.drop_first(static_cast<int64_t>(first - first_));
  first_ = first;
}

bool IndexReader::read_one(uint64_t frames) {
  const auto size = static_cast<uint64_t>(index_.size());
  const Frame* frame = size < frames ? track_.at(first_ + size) : nullptr;
  if (frame == nullptr) return false;
  if (size == kMostFrames) fail(kTooLongToAlign, track_.info().path, kMostFrames);
  index_.add(frame->thumbnail, track_.info().seconds(frame->time).value_or(0));
  return true;
}

void IndexReader::read(IndexReader& one, uint64_t frames, IndexReader& other, uint64_t other_frames) {
  for (bool more = true; more;) {
    Checkpoint::pass();
    more = one.read_one(frames);
    more |= other.read_one(other_frames);
  }
}

}  // namespace lockstep::video
