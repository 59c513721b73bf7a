#include "video/pair/pair_reader.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "video/convert/surfaces.h"
#include "video/convert/widen.h"
#include "video/pair/pairer.h"
#include "video/pair/tee.h"
#include "video/read/decoding.h"
#include "video/read/messages.h"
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
  return !recipe.filtered && (!recipe.repeat_top_bits || recipe.format.depth == stored.format.depth);
}

}  // namespace

PairReader::PairReader(Inputs& inputs, std::vector<Group> groups, uint32_t first_pair, Access access)
    : inputs_(inputs),
      groups_(std::move(groups)),
      next_index_(groups_.size()),
      pairers_(inputs.renditions_.size()),
      progress_(pairers_.size()),
      threads_(access == Access::kScattered ? 0 : inputs.threads_) {
  decodes_on_device_ =
      std::ranges::any_of(groups_, [](const Group& group) { return group.destination.decode_on_device; });
  can_jump_ = (first_pair > 0 || access == Access::kScattered) && inputs.reference().seekable &&
              !inputs.settings_.deinterlace;
  for (size_t i = 0; i < pairers_.size(); ++i)
    can_jump_ = can_jump_ && inputs.distorted(i).seekable && inputs.forecast(i).by_order;

  std::vector<std::unique_ptr<Source>> references = branch_reference();
  for (const Group& group : groups_) {
    for (const size_t index : group.renditions) {
      Inputs::Rendition& rendition = inputs.renditions_[index];
      std::unique_ptr<Source> distorted =
          prepare(std::move(rendition.video.source), rendition.match.distorted, false);
      Destination destination = group.destination;
      destination.decode_on_device &= stays_on_device(rendition.match.distorted, rendition.video.info);
      distorted->start(destination);
      destination.decode_on_device = group.destination.decode_on_device && one_reference_recipe() &&
                                     stays_on_device(rendition.match.reference, inputs.reference());
      references[index]->start(destination);
      pairers_[index] = std::make_unique<Pairer>(std::move(references[index]), std::move(distorted),
                                                 inputs.settings_, rendition.report);
    }
  }
  skip_leading_frames();
  advance_to(first_pair);
}

PairReader::~PairReader() = default;

// A `shared` source is a branch of the reference.
std::unique_ptr<Source> PairReader::prepare(std::unique_ptr<Source> source, const Recipe& recipe,
                                            bool shared) const {
  const SourceInfo stored = source->info();
  const bool converted = stored.kind == Kind::kDecoded || recipe.filtered;
  if (converted) {
    constexpr unsigned kMostScalers = 8;
    const std::string need = fmt::format("\"{}\" must be converted from {} to {}", stored.path,
                                         stored.format.describe(), recipe.format.describe());
    const unsigned threads = std::clamp<unsigned>(inputs_.threads_ / (pairers_.size() + 1), 1, kMostScalers);
    source = load_decoding(inputs_.settings_, need).convert(std::move(source), recipe, threads);
  }
  if (stored.kind == Kind::kDecoded && decodes_on_device_ && stays_on_device(recipe, stored) && !shared) {
    // The decoder goes on while a surface is copied.
    source = import_surfaces(overlap(std::move(source), true, false), recipe.format);
  }
  if (converted || stored.format != recipe.format)
    source = widen(std::move(source), recipe.format, recipe.repeat_top_bits);
  return overlap(std::move(source), converted, shared);
}

// Pipes and branches are read by the calling thread alone.
std::unique_ptr<Source> PairReader::overlap(std::unique_ptr<Source> source, bool converted,
                                            bool shared) const {
  constexpr size_t kBurst = 3;  // a run of B-frames comes out of a decoder all at once
  if (threads_ < 2) return read_ahead(std::move(source), Overlap::kNone, 1);
  if (shared || !source->info().seekable) return read_ahead(std::move(source), Overlap::kFills, 1);
  const size_t frames = frames_ahead(source->info().format, threads_, pairers_.size() + 1);
  return read_ahead(std::move(source), converted ? Overlap::kReading : Overlap::kFills,
                    converted ? frames + kBurst : frames);
}

bool PairReader::one_reference_recipe() const {
  return std::ranges::all_of(inputs_.renditions_, [&](const Inputs::Rendition& rendition) {
    return rendition.match.reference == inputs_.renditions_.front().match.reference;
  });
}

// By rendition. Each distinct conversion is made once.
std::vector<std::unique_ptr<Source>> PairReader::branch_reference() {
  std::unique_ptr<Source>& stored = inputs_.reference_.source;
  const auto recipe_of = [&](size_t rendition) -> const Recipe& {
    return inputs_.renditions_[rendition].match.reference;
  };
  if (one_reference_recipe()) return tee(prepare(std::move(stored), recipe_of(0), false), pairers_.size());

  std::vector<std::vector<size_t>> users;
  for (size_t i = 0; i < pairers_.size(); ++i) {
    const auto same =
        std::ranges::find_if(users, [&](const auto& others) { return recipe_of(others[0]) == recipe_of(i); });
    (same != users.end() ? *same : users.emplace_back()).push_back(i);
  }
  const bool decoded = inputs_.reference().kind == Kind::kDecoded;
  std::vector<std::unique_ptr<Source>> trunks = tee(overlap(std::move(stored), decoded, false), users.size());
  std::vector<std::unique_ptr<Source>> references(pairers_.size());
  for (size_t i = 0; i < users.size(); ++i) {
    auto branches = tee(prepare(std::move(trunks[i]), recipe_of(users[i][0]), true), users[i].size());
    for (size_t user = 0; user < branches.size(); ++user)
      references[users[i][user]] = std::move(branches[user]);
  }
  return references;
}

// Pipes go in step, because one program may be writing them all. A deinterlacer needs to see every frame.
void PairReader::skip_leading_frames() {
  const InputSettings& settings = inputs_.settings_;
  const bool in_step = settings.deinterlace || std::ranges::any_of(pairers_, [](const auto& pairer) {
                         return !pairer->reference().info().seekable || !pairer->distorted().info().seekable;
                       });
  const uint32_t most = std::max(settings.skip_reference, settings.skip_distorted);
  const auto skip = [&](Track& track, uint32_t count) {
    if (track.position() == count) return;
    if (settings.deinterlace) track.peek();
    if (track.skip(in_step ? 1 : count)) return;
    if (track.damage()) throw Error(*track.damage());
    fail_without_frames(track, count);
  };
  for (uint32_t round = 0; round < (in_step ? most : 1); ++round) {
    for (const auto& pairer : pairers_) {
      skip(pairer->reference(), settings.skip_reference);
      skip(pairer->distorted(), settings.skip_distorted);
    }
  }
}

void PairReader::advance_to(uint32_t index) {
  first_wanted_ = index;
  if (!can_jump_ || index <= next_index_.front()) return;
  // The last of them is read as usual, so that an end just there is judged as usual.
  const uint32_t count = index - 1 - next_index_.front();
  for (std::unique_ptr<Pairer>& pairer : pairers_) {
    if (pairer && !pairer->jump(count)) pairer.reset();
  }
  for (uint32_t& next : next_index_) next += count;
}

std::optional<Pairs> PairReader::next() {
  while (const std::optional<size_t> group = hindmost_group()) {
    std::optional<Pairs> pairs = step(*group);
    if (pairs && (pairs->index >= first_wanted_ || !pairs->reference)) return pairs;
  }
  return std::nullopt;
}

// Reference frames are kept until it has had them.
std::optional<size_t> PairReader::hindmost_group() {
  std::optional<size_t> hindmost;
  uint64_t least = 0;
  for (size_t group = 0; group < groups_.size(); ++group) {
    for (const size_t rendition : groups_[group].renditions) {
      if (!pairers_[rendition]) continue;
      const bool fields =
          inputs_.renditions_[rendition].match.reference.deinterlacing == Deinterlacing::kFields;
      const uint64_t position = pairers_[rendition]->reference().position() * (fields ? 1 : 2);
      if (hindmost && position >= least) continue;
      hindmost = group;
      least = position;
    }
  }
  return hindmost;
}

std::optional<Pairs> PairReader::step(size_t group) {
  const std::vector<size_t>& members = groups_[group].renditions;
  for (const size_t rendition : members) {
    if (pairers_[rendition] && members.size() > 1) pairers_[rendition]->distorted().prefetch();
  }
  // Members that have their pair wait for those that are still passing over reference frames.
  bool busy = false;
  for (const size_t rendition : members) {
    std::unique_ptr<Pairer>& pairer = pairers_[rendition];
    if (!pairer || pairer->pairs() > next_index_[group]) continue;
    const Pairer::Step step = pairer->advance();
    busy |= step == Pairer::Step::kBusy;
    if (step == Pairer::Step::kEnd) pairer.reset();
  }
  if (busy) return std::nullopt;

  Pairs pairs{
      .group = group, .index = next_index_[group]++, .distorted = std::vector<Picture>(members.size())};
  Pairer* leader = nullptr;
  for (size_t member = 0; member < members.size(); ++member) {
    Pairer* pairer = pairers_[members[member]].get();
    if (pairer == nullptr) continue;
    if (leader == nullptr) leader = pairer;
    const SourceInfo& info = pairer->distorted().info();
    if (pairer->reference_number() != leader->reference_number()) {
      fail(kPairsDiverge, info.path, pairs.index, leader->distorted().path());
    }
    const Frame& frame = pairer->distorted_frame();
    pairs.reference = leader->reference_frame().picture;
    pairs.distorted[member] = frame.picture;
    Progress& progress = progress_[members[member]];
    if (info.time_base) progress.time = static_cast<double>(frame.time) * info.time_base->value();
    if (!info.time_base && info.frame_rate)
      progress.time = static_cast<double>(frame.time) / *info.frame_rate;
    if (frame.bitrate > 0) progress.bitrate = frame.bitrate;
  }
  return pairs;
}

}  // namespace lockstep::video
