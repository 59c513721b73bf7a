#include "app/python/run.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <utility>

#include "app/job/files.h"
#include "app/options/log_file.h"
#include "app/options/score_log.h"
#include "app/report/summary.h"
#include "video/read/byte_source.h"

namespace lockstep::python {
namespace {

namespace fs = std::filesystem;

// The working directory may change before a report is written.
void make_absolute(std::string& path) {
  if (!path.empty() && !video::names_standard_input(path)) path = fs::absolute(path).string();
}

bool can_reopen(const video::SourceInfo& video) {
  return video.seekable && !video::names_standard_input(video.path);
}

auto sizes_and_times(const std::vector<std::string>& paths) {
  std::vector<std::pair<uintmax_t, fs::file_time_type>> stamps;
  stamps.reserve(paths.size());
  std::error_code missing;
  for (const std::string& path : paths)
    stamps.emplace_back(fs::file_size(path, missing), fs::last_write_time(path, missing));
  return stamps;
}

// Opens the files again, unless one has changed or is a pipe.
report::FrameFetcher fetcher_for(const job::Job& job, const std::vector<std::string>& files) {
  std::vector<bool> readable;
  for (const job::Rendition& rendition : job.renditions())
    readable.push_back(can_reopen(job.reference()) && can_reopen(rendition.video));
  job::Settings settings = job.settings();
  make_absolute(settings.input.playlist_root);
  make_absolute(settings.input.reference);
  std::ranges::for_each(settings.input.distorted, make_absolute);
  settings.input.hardware_decoding = video::HardwareDecoding::kOff;
  for (const job::Rendition& rendition : job.renditions())
    settings.known_matches.emplace_back(rendition.match);
  // Options may write files of their own, and do not change the pictures.
  settings.features.clear();
  for (job::ModelRequest& model : settings.models) {
    make_absolute(model.path);
    model.overloads.clear();
  }
  return [settings, readable, files, stamps = sizes_and_times(files)](
             size_t rendition, std::span<const uint32_t> frames, const job::PairVisitor& visit) {
    job::Settings alone = settings;
    alone.input.distorted = {settings.input.distorted.at(rendition)};
    alone.known_matches = {settings.known_matches.at(rendition)};
    if (readable.at(rendition) && sizes_and_times(files) == stamps)
      job::Job(std::move(alone)).fetch(0, frames, visit);
  };
}

}  // namespace

Run::Run(const job::Job& job, double seconds)
    : reference_(job.reference()), subsample_(job.settings().subsample), seconds_(seconds) {
  keep(job.renditions());
  // A job over arrays names no files, and its frames are the caller's.
  const bool of_files = !job.settings().input.reference.empty();
  protect(of_files ? job::files_read(job.settings()) : job::model_files(job.settings()));
  if (of_files) fetch_ = fetcher_for(job, protected_);
}

Run::Run(std::vector<chunk::Part> parts) {
  const auto merge = std::make_shared<const chunk::Merge>(std::move(parts));
  reference_ = merge->reference();
  subsample_ = merge->subsample();
  seconds_ = merge->seconds();
  keep(merge->renditions());
  protect(merge->locations());
  fetch_ = std::bind_front(&chunk::Merge::fetch, merge);
}

void Run::keep(std::span<const job::Rendition> renditions) {
  for (job::Rendition rendition : renditions) {
    rendition.plan.reset();
    rendition.features = Features();
    renditions_.push_back(std::move(rendition));
  }
}

void Run::protect(std::span<const std::string> paths) {
  for (const std::string& path : paths) make_absolute(protected_.emplace_back(path));
}

report::Results Run::results_of(std::span<const job::Rendition> renditions) const {
  return {reference_, renditions, subsample_, seconds_};
}

std::vector<job::Rendition> Run::choose(std::span<const size_t> indices) const {
  std::vector<job::Rendition> chosen;
  chosen.reserve(indices.size());
  for (const size_t index : indices) chosen.push_back(renditions_.at(index));
  return chosen;
}

void Run::write_log(const std::string& path, size_t rendition, LogFormat format,
                    const Precision& precision) const {
  options::write_score_log({path, protected_}, results(), renditions_.at(rendition), format, precision);
}

std::string Run::summary(std::span<const size_t> renditions) const {
  return report::summary_json(results_of(choose(renditions)));
}

void Run::write_summary(const std::string& path, std::span<const size_t> renditions) const {
  options::LogFile(path, protected_, "summary").write(summary(renditions));
}

void Run::write_report(const std::string& path, std::span<const size_t> renditions) const {
  const auto fetch = [&](size_t place, std::span<const uint32_t> frames, const job::PairVisitor& visit) {
    fetch_(renditions[place], frames, visit);
  };
  options::LogFile(path, protected_, "report")
      .write(report::html_report(results_of(choose(renditions)), fetch));
}

}  // namespace lockstep::python
