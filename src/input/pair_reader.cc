#include "input/pair_reader.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/fail.h"

namespace lockstep::input {
namespace {

// Reading ahead pays only where scoring outruns one reader, which takes many cores or a GPU.
size_t pairs_at_once(Inputs& inputs, const PicturePool& pool, unsigned threads) {
  constexpr size_t kMostPairs = 8;
  constexpr size_t kMostBytes = size_t{256} << 20;
  const auto is_pipe = [](const Inputs::Side& side) { return !side.source->info().most_frames; };
  if (std::ranges::any_of(inputs.sides(), is_pipe)) return 1;
  return std::clamp<size_t>(std::min<size_t>(threads / 2, kMostBytes / (2 * pool.layout().bytes)), 1,
                            kMostPairs);
}

[[noreturn]] void fail_without_frames(const Inputs::Side& side, uint64_t frames) {
  const std::string& path = side.source->info().path;
  if (frames == 0) fail("\"{}\" has no frames", path);
  fail("\"{}\" has only {} frames, so skipping {} leaves none", path, frames, side.skip);
}

// What asking a source for a frame gave. Damage is fatal only if the other video goes on.
struct Attempt {
  Attempt(Source& source, const PicturePool& pool) {
    try {
      frame = source.next(pool);
    } catch (const Error& error) {
      damage = error;
    }
  }
  bool ended() const { return !frame && !damage; }

  std::optional<Frame> frame;
  std::optional<Error> damage;
};

}  // namespace

PairReader::PairReader(Inputs& inputs, PicturePool pool, unsigned threads)
    : inputs_(inputs),
      pool_(std::move(pool)),
      window_(pairs_at_once(inputs, pool_, threads)),
      readers_(threads < 2 ? 0 : 2 * window_) {
  skip_leading_frames();
}

// In step, because one program may be writing both.
void PairReader::skip_leading_frames() {
  const auto& sides = inputs_.sides();
  for (uint32_t frame = 0; frame < std::max(sides[0].skip, sides[1].skip); ++frame) {
    for (const Inputs::Side& side : sides) {
      if (frame < side.skip && !side.source->skip()) fail_without_frames(side, frame);
    }
  }
}

std::optional<Pair> PairReader::next() {
  while (!ended_ && pending_.size() < window_) ended_ = !start_pair();
  if (pending_.empty()) return std::nullopt;
  Pending oldest = std::move(pending_.front());
  pending_.pop_front();
  for (std::future<void>& fill : oldest.fills) fill.get();
  return std::move(oldest.pair);
}

bool PairReader::start_pair() {
  const InputSettings& settings = inputs_.settings();
  if (settings.max_pairs > 0 && started_ == settings.max_pairs) return false;
  const auto& sides = inputs_.sides();
  std::array attempts{Attempt(*sides[0].source, pool_), Attempt(*sides[1].source, pool_)};

  for (size_t side = 0; side < sides.size(); ++side) {
    if (!attempts.at(side).ended()) continue;
    if (started_ == 0) fail_without_frames(sides.at(side), sides.at(side).skip);
    const Attempt& other = attempts.at(1 - side);
    if (other.damage) inputs_.warn()(fmt::format("beyond the last pair: {}", other.damage->what()));
    if (!other.ended())
      unequal_lengths_ = {sides.at(side).source->info().path, sides.at(1 - side).source->info().path};
    return false;
  }
  for (const Attempt& attempt : attempts) {
    if (attempt.damage) throw Error(*attempt.damage);
  }
  if (started_ == std::numeric_limits<uint32_t>::max())
    fail("the videos pass the limit of {} frames", started_);

  Pending& pending = pending_.emplace_back();
  pending.pair = {started_++, attempts[0].frame->picture, attempts[1].frame->picture};
  for (Attempt& attempt : attempts) {
    if (!attempt.frame->fill) continue;
    pending.fills.push_back(
        readers_.run([fill = std::move(attempt.frame->fill)](unsigned /*worker*/) { fill(); }));
  }
  return true;
}

}  // namespace lockstep::input
