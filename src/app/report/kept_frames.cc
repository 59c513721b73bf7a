#include "app/report/kept_frames.h"

#include <algorithm>
#include <cmath>

#include "app/report/frame_choice.h"
#include "core/arithmetic.h"
#include "gpu/transfer.h"

namespace lockstep::report {
namespace {

// The kept pictures take at most this much memory, except that each rendition's worst frame is always kept.
constexpr size_t kMostBytes = size_t{512} << 20;

std::vector<std::string> ranked_scores(const job::Rendition& rendition, bool predict) {
  std::vector<std::string> models;
  for (const Model& model : rendition.models) {
    if (predict) models.push_back(model.name());
  }
  std::vector<std::string> scores = leading_scores(rendition, models);
  // Without a model, the main score is the first column of the log.
  const auto first = std::ranges::min_element(rendition.columns, {}, &Plan::Steps::PlannedColumn::written);
  if (models.empty() && first != rendition.columns.end()) {
    std::erase(scores, first->names.log_name);
    scores.insert(scores.begin(), first->names.log_name);
  }
  return scores;
}

}  // namespace

bool KeptFrames::are_worthwhile(const job::Job& job) {
  // Seeking decodes half a group of pictures on average, which counts little in a clip of a dozen long
  // groups.
  constexpr uint64_t kLongClip = 3000;
  const auto is_worthwhile = [&](const video::SourceInfo& video) {
    return !video.seekable || (video.needs_decoder() && job.expected_pairs(0).value_or(0) < kLongClip);
  };
  return is_worthwhile(job.reference()) ||
         std::ranges::any_of(job.renditions(), is_worthwhile, &job::Rendition::video);
}

KeptFrames::Preview::Preview(const job::Rendition& rendition, bool predict) : plan(rendition.plan.value()) {
  for (const Model& model : rendition.models) {
    if (predict) predictors.emplace_back(model, table, rendition.format);
  }
  for (const std::string& score : ranked_scores(rendition, predict)) {
    rankings.push_back({score});
    longest_delay = std::max(longest_delay, delay_of(rendition, score));
  }
}

KeptFrames::KeptFrames(const job::Job& job, std::vector<video::Length> places)
    : job_(job), places_(std::move(places)), tracks_(job.renditions().size()) {
  const job::Rendition& first = job.renditions().front();
  // There may be very many requested frames, so those of files are read again.
  if (job.reference().seekable &&
      std::ranges::all_of(job.renditions(), &video::SourceInfo::seekable, &job::Rendition::video))
    places_.clear();
  const size_t renditions = tracks_.size();
  const size_t rankings =
      renditions * std::max<size_t>(ranked_scores(first, job.settings().predict).size(), 1);
  const size_t pictures = kMostBytes / PictureLayout(first.format, first.format.planes()).bytes / rankings;
  // One more candidate is kept than is shown, since a candidate may turn out to have a worse frame within a
  // second.
  const size_t wanted = std::min(divide_up(kMostExplained, rankings), kWorstMoments + 1);
  most_candidates_ = std::clamp<size_t>(pictures / 2, 1, wanted);
  // Beyond a few renditions, a page has room to compare them only in its worst frame.
  constexpr size_t kFewRenditions = 4;
  keeps_comparisons_ = renditions <= kFewRenditions && most_candidates_ * (1 + renditions) <= pictures;
}

void KeptFrames::watch_through(job::Observer& observer) {
  observer.needs_chroma = true;
  observer.on_pair = [this](size_t rendition, uint32_t frame, const Picture& reference,
                            const Picture& distorted) {
    add_pair(rendition, frame, {reference, distorted});
  };
  observer.on_sums = std::bind_front(&KeptFrames::add_sums, this);
}

video::PicturePair KeptFrames::find(const video::PairChoice& choice) const {
  const std::map<uint32_t, video::PicturePair>& pairs = tracks_.at(choice.rendition).pairs;
  const auto found = pairs.find(choice.frame);
  if (found == pairs.end()) return {};
  const auto& [reference, distorted] = found->second;
  gpu::Downloader downloader(reference.format().planes());
  return {downloader.on_host(reference), downloader.on_host(distorted)};
}

void KeptFrames::add_pair(size_t rendition, uint32_t frame, video::PicturePair pair) {
  Track& track = tracks_[rendition];
  // Decoding sessions deliver no pictures, or only their luma. Any pictures kept for this frame are outdated
  // even then.
  const auto is_whole = [](const Picture& picture) {
    return picture && (picture.format().planes() == 1 || picture.plane(1).data != nullptr);
  };
  track.pairs.erase(frame);
  if (is_whole(pair.reference) && is_whole(pair.distorted)) track.pairs.emplace(frame, std::move(pair));
  if (!track.preview) return;
  std::erase_if(track.pairs, [&](const auto& kept) {
    return kept.first + track.preview->longest_delay < track.preview->ranked &&
           !is_wanted(rendition, kept.first);
  });
}

void KeptFrames::add_sums(size_t rendition, const FrameSums& sums) {
  std::optional<Preview>& preview = tracks_[rendition].preview;
  // If the job restarts from frame 0, its plan may have changed. If it only repeats later frames, they keep
  // their first ranks.
  if (sums.index == 0) preview.emplace(job_.renditions()[rendition], job_.settings().predict);
  if (!preview || sums.index != preview->summed) return;
  preview->writer.add(sums);
  ++preview->summed;
  const Plan::Steps& steps = preview->plan.steps();
  for (; preview->ranked + steps.lookahead < preview->summed; ++preview->ranked) {
    if (!steps.keeps(preview->ranked)) continue;
    for (Predictor& predictor : preview->predictors) predictor.score(preview->ranked);
    for (Ranking& ranking : preview->rankings) rank(rendition, preview->ranked, ranking);
  }
}

// Of the frames within a second of each other, only the worst is a candidate, as in Results::worst_moments.
void KeptFrames::rank(size_t rendition, uint32_t frame, Ranking& ranking) const {
  const job::Rendition& scored = job_.renditions()[rendition];
  const Column* column = tracks_[rendition].preview.value().table.find(ranking.score);
  const double score = column != nullptr ? column->get(frame).value_or(NAN) : NAN;
  if (!std::isfinite(score)) return;
  const Candidate candidate{shown_frame(scored, ranking.score, frame),
                            direction_of(scored, ranking.score) == Better::kLower ? -score : score};
  std::vector<Candidate>& candidates = ranking.candidates;
  if (!candidates.empty() &&
      candidate.frame - candidates.back().frame <= std::lround(frames_per_second(scored))) {
    if (candidate.quality < candidates.back().quality) candidates.back() = candidate;
    return;
  }
  candidates.push_back(candidate);
  if (candidates.size() <= most_candidates_) return;
  // Among equal candidates the latest is dropped, since the earlier one counts as worse.
  const auto best = std::ranges::max_element(candidates.rbegin(), candidates.rend(), {}, &Candidate::quality);
  candidates.erase(std::prev(best.base()));
}

bool KeptFrames::is_wanted(size_t rendition, uint32_t frame) const {
  std::optional<Candidate> worst_of_all;
  for (size_t i = 0; i < tracks_.size(); ++i) {
    if (!tracks_[i].preview) continue;
    const std::vector<Ranking>& rankings = tracks_[i].preview.value().rankings;
    for (const Ranking& ranking : rankings) {
      for (const Candidate& candidate : ranking.candidates) {
        if (candidate.frame == frame && (i == rendition || keeps_comparisons_)) return true;
        if (&ranking == &rankings.front() && (!worst_of_all || candidate.quality < worst_of_all->quality))
          worst_of_all = candidate;
      }
    }
  }
  return (worst_of_all && worst_of_all->frame == frame) || is_requested(rendition, frame);
}

// Unlike frame_at, this accepts a time beyond the frames so far, since only the next frame's time can rule
// the latest frame out.
bool KeptFrames::is_requested(size_t rendition, uint32_t frame) const {
  const std::vector<double>& times = job_.renditions()[rendition].times;
  return std::ranges::any_of(places_, [&](const video::Length& place) {
    const std::optional<uint64_t> found = frame_started_by(place, times);
    return found && last_scored_frame(*found, job_.settings().subsample) == frame;
  });
}

}  // namespace lockstep::report
