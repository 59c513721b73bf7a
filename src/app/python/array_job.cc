#include "app/python/array_job.h"

#include <algorithm>
#include <utility>

#include "app/job/files.h"
#include "app/job/hdr.h"
#include "app/job/job.h"
#include "app/job/models.h"
#include "app/python/host_frames.h"
#include "core/thread_pool.h"
#include "core/usage_error.h"

namespace lockstep::python {
namespace {

using Clock = std::chrono::steady_clock;

}  // namespace

ArrayJob::ArrayJob(job::Settings settings, const job::Hooks& hooks, std::span<const ArrayVideo> videos,
                   Arrays arrays, std::optional<double> frame_rate)
    : settings_(std::move(settings)),
      arrays_(arrays),
      reference_{.path = videos.front().name(),
                 .kind = video::Kind::kRaw,
                 .format = videos.front().format(),
                 .colour = {.transfer = settings_.colours[0].transfer},
                 .frame_rate = frame_rate},
      renditions_(videos.size() - 1) {
  if (renditions_.empty()) fail_usage("there is no distorted video");
  check(videos);
  const job::Rendition common = describe(hooks, videos);
  std::vector<ScoreTable*> tables;
  for (size_t i = 0; i < renditions_.size(); ++i) {
    renditions_[i] = common;
    renditions_[i].name = renditions_[i].video.path = videos[i + 1].name();
    tables.push_back(&renditions_[i].table);
  }
  scorer_.emplace(
      *common.plan, tables,
      ScorerSettings{.threads = settings_.threads.value_or(usable_cores()), .check_samples = false});
  start_ = Clock::now();
}

// All renditions are alike but for their names.
job::Rendition ArrayJob::describe(const job::Hooks& hooks, std::span<const ArrayVideo> videos) {
  const Format& format = reference_.format;
  job::Rendition rendition;
  rendition.video = reference_;
  rendition.format = format;
  rendition.video.path = videos[1].name();
  rendition.video.colour.transfer = settings_.colours[1].transfer;
  const WarningSink report = [&](const Diagnostic& diagnostic) {
    if (rendition.add(diagnostic)) hooks.report(diagnostic);
  };
  job::assign_models(rendition, settings_, job::load_models(settings_.models),
                     std::array{reference_, rendition.video}, report);
  rendition.features = job::gather_features(rendition.models, settings_.features);
  const Features& features = rendition.features;

  std::optional<uint64_t> pairs;
  if (arrays_ == Arrays::kLasting) pairs = videos.front().frames() * renditions_.size();
  device_ = hooks.select_device(features.named_backend(), features, format,
                                job::workload_of(settings_, format, pairs), report);

  std::vector<ColourSpace> colours;
  if (features.conversion_target()) {
    const auto [of_reference, of_others] = job::source_colours(settings_, reference_, rendition.video, {});
    colours.assign(videos.size(), of_others);
    colours.front() = of_reference;
  } else {
    job::check_sdr_models(settings_, reference_, rendition, report);
  }
  const Plan plan(features, format,
                  PlanSettings{.device = device_,
                               .distorted = static_cast<int>(renditions_.size()),
                               .subsample = settings_.subsample,
                               .cpumask = settings_.cpumask,
                               .warn = report,
                               .colours = colours,
                               .open_backend = hooks.open_backend});
  job::assign_plan(rendition, plan, settings_, report);
  return rendition;
}

void ArrayJob::check(std::span<const ArrayVideo> videos) const {
  if (videos.size() != renditions_.size() + 1) {
    fail_usage("frame {} has {} distorted pictures, and the first had {}", frames_, videos.size() - 1,
               renditions_.size());
  }
  const ArrayVideo& reference = videos.front();
  if (reference.format() != reference_.format) {
    fail_usage("frame {} is {}, and the first was {}", frames_, reference.format().describe(),
               reference_.format.describe());
  }
  for (const ArrayVideo& video : videos) {
    if (video.format() != reference.format()) {
      fail_usage("{} is {} and {} is {}; only files are scaled and converted", reference.name(),
                 reference.format().describe(), video.name(), video.format().describe());
    }
    if (video.frames() != reference.frames()) {
      fail_usage("the lengths differ: {} has {} frames and {} has {}", reference.name(), reference.frames(),
                 video.name(), video.frames());
    }
  }
}

CudaFrames& ArrayJob::cuda_frames(int gpu) {
  if (cuda_frames_) return *cuda_frames_;
  const bool scores_there =
      device_ && device_info(*device_).backend == "cuda" && device_info(*device_).index == gpu;
  return cuda_frames_.emplace(scores_there ? device_ : open_device("cuda", gpu), reference_.format,
                              renditions_.front().plan->planes());
}

std::vector<Picture> ArrayJob::pictures_of(std::span<const ArrayVideo> videos, int64_t frame) {
  std::vector<const ArrayVideo*> on_gpu;
  for (const ArrayVideo& video : videos) {
    if (video.gpu()) on_gpu.push_back(&video);
  }
  std::vector<Picture> copies;
  if (!on_gpu.empty()) copies = cuda_frames(*on_gpu.front()->gpu()).copy(on_gpu, frame, frames_);

  const int planes = renditions_.front().plan->planes();
  std::vector<Picture> pictures;
  auto next_copy = copies.begin();
  for (const ArrayVideo& video : videos) {
    if (video.gpu()) {
      pictures.push_back(*next_copy++);
      continue;
    }
    Picture picture = arrays_ == Arrays::kLasting ? borrow_frame(video, frame, planes) : Picture();
    if (!picture) picture = copy_frame(video, frame, scorer_->pictures());
    check_samples(picture, planes, video, frames_);
    pictures.push_back(std::move(picture));
  }
  return pictures;
}

void ArrayJob::push(std::span<const ArrayVideo> videos, int64_t frame) {
  check(videos);
  const std::vector<Picture> pictures = pictures_of(videos, frame);
  scorer_->push(frames_, pictures.front(), std::span(pictures).subspan(1));
  ++frames_;
}

Run ArrayJob::finish() {
  scorer_->flush();
  for (job::Rendition& rendition : renditions_) {
    rendition.frames = frames_;
    for (uint32_t frame = 0; frame < frames_ && reference_.frame_rate; ++frame)
      rendition.times.push_back(frame / *reference_.frame_rate);
    if (settings_.predict) rendition.summarise(settings_.subsample);
  }
  Run run(reference_, renditions_, settings_.subsample,
          std::chrono::duration<double>(Clock::now() - start_).count());
  run.protect(job::model_files(settings_));
  return run;
}

}  // namespace lockstep::python
