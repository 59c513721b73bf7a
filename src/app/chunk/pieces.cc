#include "app/chunk/pieces.h"

#include <algorithm>

#include "core/fail.h"

namespace lockstep::chunk {
namespace {

constexpr Message kStartMissing{
    Severity::kError, "chunk_missing",
    R"(the range 0:{end} is missing, before "{next_chunk}"; score it with --chunk and --range, and merge that chunk too)"};
constexpr Message kEndMissing{
    Severity::kError, "chunk_missing",
    R"(the range {first}: is missing: the clip goes on after "{chunk}"; score it with --chunk and --range, and merge that chunk too)"};
constexpr Message kRangeMissing{
    Severity::kError, "chunk_missing",
    R"(the range {first}:{end} is missing, between "{chunk}" and "{next_chunk}"; score it with --chunk and --range, and merge that chunk too)"};
constexpr Message kOverlap{
    Severity::kError, "chunks_overlap",
    R"("{chunk}" and "{next_chunk}" overlap: both have the range {first}:{end}. Leave one out, or score it again with a range that does not overlap)"};
constexpr Message kNoSeam{
    Severity::kError, "chunks_differ",
    R"("{next_chunk}" does not continue "{chunk}": they read different pictures for frame {frame}. Their inputs differ, )"
    "or their machines scale differently, which --scaler bicubic+accurate_rnd+bitexact prevents"};
constexpr Message kOtherMatch{
    Severity::kError, "chunks_matched_differently",
    R"("{chunk}" pairs the frames differently from "{other}", which found a shift, a crop or a colour mismatch that )"
    "the first could not see. Score its range again with --match_from {other}, or all ranges with --align "
    "and the flags that the "
    "notes name"};

bool is_moved(const Piece& piece) { return piece.first != piece.part->chunk.first; }

// Returns the piece whose match knows most about the clip, or null if any has no match. A chunk whose checks
// raised a doubt has aligned the whole clip.
const Piece* best_informed(const std::vector<Piece>& pieces) {
  const auto knowledge = [](const Piece& piece) {
    const video::Match& match = piece.track->match.value();
    return std::tuple(match.complete && !match.frames.one_to_one(), match.findings.size(), match.complete,
                      match.frames.runs().size());
  };
  const bool all_know =
      std::ranges::all_of(pieces, [](const Piece& piece) { return piece.track->match.has_value(); });
  return all_know ? &*std::ranges::max_element(pieces, {}, knowledge) : nullptr;
}

// Finds where the piece's pairs lie in the clip's match. If one edit undoes an earlier one, a later chunk
// rightly sees no shift, but its pairs have different numbers in the clip than it assumed.
void place(Piece& piece, const Piece& informed, int reach) {
  const video::Match& clip = informed.track->match.value();
  const video::Match& own = piece.track->match.value();
  const bool same_pictures = own.reference == clip.reference && own.distorted == clip.distorted;
  // The piece's first sums depend on the pairs before them, so those must be the clip's too.
  const uint64_t lead_in = std::min<uint64_t>(reach, piece.first);
  const video::FrameMap read = own.frames.slice(piece.first - lead_in, piece.first + piece.frames);
  if (same_pictures && clip.frames.slice(piece.first - lead_in, piece.first + piece.frames) == read) return;

  const std::optional<uint64_t> start = read.size() > 0 ? clip.frames.find(read.at(0).value()) : std::nullopt;
  if (!same_pictures || !start || clip.frames.slice(*start, *start + read.size()) != read ||
      (piece.first - lead_in - *start) % std::max(piece.track->recipe.subsample, 1U) != 0) {
    fail(kOtherMatch, piece.part->name, informed.part->name);
  }
  piece.first = *start + lead_in;
}

// True if the pair that the chunk read after its last one is the clip's next pair. It is not if the chunk
// ends just before an edit.
bool saw_next_pair(const Piece& piece, const Piece* informed) {
  if (informed == nullptr) return true;
  const std::optional<video::FramePair> seen =
      piece.track->match.value().frames.at(uint64_t{piece.part->chunk.first} + piece.track->frames);
  return seen == informed->track->match.value().frames.at(piece.first + piece.offset + piece.frames);
}

void join(const Piece& piece, Piece& next, const Piece* informed) {
  const uint64_t end = piece.first + piece.offset + piece.frames;
  const std::string& name = piece.part->name;
  if (is_moved(piece) || is_moved(next)) {
    const bool adjacent = piece.part->chunk.first + piece.track->frames == next.part->chunk.first;
    if (adjacent && next.first > end)
      fail(kOtherMatch, (is_moved(piece) ? piece : next).part->name, informed->part->name);
    if (next.first <= end) {
      next.offset = static_cast<uint32_t>(std::min<uint64_t>(end - next.first, next.frames));
      next.frames -= next.offset;
      next.first = end - next.offset;
      return;
    }
  }
  if (next.first > end) fail(kRangeMissing, end, next.first, name, next.part->name);
  if (next.first < end)
    fail(kOverlap, name, next.part->name, next.first, std::min(end, next.first + next.frames));
  if (saw_next_pair(piece, informed) && piece.track->next_pair != next.track->first_pair)
    fail(kNoSeam, next.part->name, name, end);
}

}  // namespace

Pieces arrange(std::span<const Part> parts, size_t rendition, int lead_in) {
  Pieces result;
  std::vector<Piece>& pieces = result.pieces;
  for (const Part& part : parts) {
    const Track& track = part.chunk.tracks[rendition];
    // A rendition may be shorter than the others.
    if (track.frames > 0) pieces.push_back({&part, &track, part.chunk.first, /*offset=*/0, track.frames});
  }
  const Part& first = pieces.empty() ? parts.front() : *pieces.front().part;
  if (pieces.empty() || first.chunk.first != 0) fail(kStartMissing, first.chunk.first, first.name);

  const Piece* informed = best_informed(pieces);
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (informed != nullptr) place(pieces[i], *informed, lead_in);
    if (i > 0) join(pieces[i - 1], pieces[i], informed);
  }
  const Piece& last = pieces.back();
  const uint64_t frames = last.first + last.offset + last.frames;
  const bool ends_with_match = informed != nullptr && informed->track->match.value().frames.size() == frames;
  if (!last.track->next_pair.empty() && !ends_with_match)
    fail(kEndMissing, last.part->chunk.first + uint64_t{last.track->frames}, last.part->name);
  if (informed == nullptr) return result;

  video::Match& match = result.match.emplace(informed->track->match.value());
  match.frames = match.frames.slice(0, frames);
  match.complete = true;
  for (const Piece& piece : pieces) {
    for (const video::Finding& finding : piece.track->match.value().findings) {
      if (std::ranges::count(match.findings, finding) == 0) match.findings.push_back(finding);
    }
  }
  return result;
}

}  // namespace lockstep::chunk
