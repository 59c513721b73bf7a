#include "app/python/run.h"

#include <filesystem>
#include <utility>

#include "app/chunk/recipe.h"
#include "app/job/files.h"
#include "app/options/log_file.h"
#include "app/options/score_log.h"
#include "app/report/html.h"
#include "app/report/summary.h"
#include "core/thread_pool.h"
#include "video/read/byte_source.h"

namespace lockstep::python {
namespace {

// Returns null if a model came through a pipe and cannot be read again. A report then explains less, as it
// does on a machine that lacks a model or a metric.
std::optional<chunk::Recipe> try_recipe_of(const job::Job& job, const job::Rendition& rendition) {
  try {
    return chunk::recipe_of(job.settings(), rendition);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void try_to_restore(job::Rendition& rendition, const chunk::Recipe& recipe) {
  try {
    rendition.features = chunk::features_of(recipe);
    rendition.models = chunk::models_of(recipe);
  } catch (const Error&) {
    rendition.models.clear();
  }
}

}  // namespace

Run::Run(const job::Job& job, double seconds)
    : snapshot_{
          .videos = chunk::ScoredVideos::of(job), .subsample = job.settings().subsample, .seconds = seconds} {
  keep(job.renditions());
  for (const job::Rendition& rendition : job.renditions())
    snapshot_.recipes.push_back(try_recipe_of(job, rendition));
  protect(job::files_read(job.settings()));
}

Run::Run(std::vector<chunk::Part> parts) {
  const chunk::Merge merge(std::move(parts));
  snapshot_ = {.videos = merge.videos(), .subsample = merge.subsample(), .seconds = merge.seconds()};
  keep(merge.renditions());
  snapshot_.recipes.assign(merge.recipes().begin(), merge.recipes().end());
  protect(merge.locations());
}

Run::Run(std::string_view encoded, std::string decoder_module) : snapshot_(chunk::decode_snapshot(encoded)) {
  snapshot_.videos.input.decoder_module = std::move(decoder_module);
}

void Run::keep(std::span<const job::Rendition> renditions) {
  for (job::Rendition rendition : renditions) {
    rendition.plan.reset();
    rendition.features = Features();
    rendition.models.clear();
    snapshot_.renditions.push_back(std::move(rendition));
  }
}

// The paths are made absolute, since the working directory may change before an output is written.
void Run::protect(std::span<const std::string> paths) {
  for (const std::string& path : paths)
    snapshot_.inputs.push_back(video::names_standard_input(path) ? path
                                                                 : std::filesystem::absolute(path).string());
}

report::Results Run::results_of(std::span<const job::Rendition> renditions) const {
  return {snapshot_.videos.videos.front().info, renditions, snapshot_.subsample, snapshot_.seconds};
}

std::vector<job::Rendition> Run::choose(std::span<const size_t> indices) const {
  std::vector<job::Rendition> chosen;
  chosen.reserve(indices.size());
  for (const size_t index : indices) chosen.push_back(snapshot_.renditions.at(index));
  return chosen;
}

void Run::write_log(const std::string& path, size_t rendition, LogFormat format,
                    const Precision& precision) const {
  options::write_score_log({path, snapshot_.inputs}, results(), snapshot_.renditions.at(rendition), format,
                           precision);
}

std::string Run::summary(std::span<const size_t> renditions) const {
  return report::summary_json(results_of(choose(renditions)));
}

void Run::write_summary(const std::string& path, std::span<const size_t> renditions) const {
  options::LogFile(path, snapshot_.inputs, "summary").write(summary(renditions));
}

void Run::write_report(const std::string& path, std::span<const size_t> renditions) const {
  const options::LogFile file(path, snapshot_.inputs, "report");
  std::vector<job::Rendition> chosen = choose(renditions);
  for (size_t i = 0; i < chosen.size(); ++i) {
    if (const std::optional<chunk::Recipe>& recipe = snapshot_.recipes.at(renditions[i]))
      try_to_restore(chosen[i], *recipe);
  }
  const job::Replay replay = snapshot_.videos.replay(chosen, renditions);
  file.write(report::html_report(results_of(chosen), {.replay = replay, .threads = usable_cores()}));
}

}  // namespace lockstep::python
