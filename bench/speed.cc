// Frames a second of each metric and of whole models, on every SIMD target and GPU, without reading files.
//
//   speed [REF.y4m DIS.y4m] [--benchmark_filter=REGEX] [--benchmark_repetitions=N]
//
// The first 16 frames are cycled; without files, a generated 1080p scene is. Names are JOB/UNIT. On a GPU the
// frames lie in its memory, or for UNIT-pinned and UNIT-host in pinned and in ordinary memory. The time
// covers every default output, the host's formulas and the models' predictions.
// LOCKSTEP_BATCH=FRAMESxSUBMISSIONS overrides the batching.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>

#include "app/parity/outcome.h"
#include "gpu/transfer.h"
#include "lockstep/prediction.h"

namespace lockstep {
namespace {

constexpr int kResidentFrames = 16;
constexpr unsigned kPredictionThreads = 6;  // The C API takes as many beside a GPU.

struct Task {
  std::string name;
  std::vector<std::pair<std::string, OptionMap>> metrics;
  std::vector<std::string> models;
};

enum class Residence { kHost, kPinned, kDevice };

struct Place {
  std::string name;
  std::string backend;
  simd::Target target = simd::Target::kPlain;
  Residence residence = Residence::kHost;
};

std::vector<Task> all_tasks() {
  std::vector<Task> tasks;
  for (const Metric* metric : all_metrics())
    tasks.push_back({std::string(metric->name), {{std::string(metric->name), {}}}});
  tasks.push_back({"ssimulacra2_direct", {{"ssimulacra2", {{"direct", "true"}}}}});
  tasks.push_back({"vmaf", {}, {"vmaf_v0.6.1"}});
  tasks.push_back({"vmaf+neg", {}, {"vmaf_v0.6.1", "vmaf_v0.6.1neg"}});
  tasks.push_back({"vmaf_float", {}, {"vmaf_float_v0.6.1"}});
  tasks.push_back({"vmaf_v1", {}, {"vmaf_v1.0.16_3d0h"}});
  tasks.push_back({"vmaf+psnr+ssim", {{"psnr", {}}, {"float_ssim", {}}}, {"vmaf_v0.6.1"}});
  // That of --aom_ctc v5.0.
  const OptionMap decibels{{"enable_db", "true"}, {"clip_db", "true"}};
  tasks.push_back({"ctc",
                   {{"psnr", {{"reduced_hbd_peak", "true"}, {"enable_apsnr", "true"}, {"min_sse", "0.5"}}},
                    {"ciede", {}},
                    {"float_ssim", decibels},
                    {"float_ms_ssim", decibels},
                    {"psnr_hvs", {}},
                    {"cambi", {}}},
                   {"vmaf_v0.6.1", "vmaf_v0.6.1neg"}});
  return tasks;
}

std::vector<Place> all_places() {
  std::vector<Place> places;
  for (const parity::Unit& unit : parity::simd_units()) {
    places.push_back({std::string(simd::name(unit.target)), "cpu", unit.target});
  }
  for (const std::string_view view : backend_names()) {
    const std::string backend(view);
    if (probe_backend(backend).devices.empty()) continue;
    places.push_back({.name = backend, .backend = backend, .residence = Residence::kDevice});
    places.push_back({.name = backend + "-pinned", .backend = backend, .residence = Residence::kPinned});
    places.push_back({.name = backend + "-host", .backend = backend});
  }
  return places;
}

ScorerSettings scorer_settings() {
  ScorerSettings settings;
  if (const char* batch = std::getenv("LOCKSTEP_BATCH")) {
    char* rest = nullptr;
    settings.frames_per_submission = std::strtoul(batch, &rest, 10);
    if (*rest == 'x') settings.submissions_in_flight = std::strtoul(rest + 1, nullptr, 10);
  }
  return settings;
}

std::vector<Picture> move_pictures(std::vector<Picture> pictures, Residence residence,
                                   const DeviceHandle& device, const PicturePool& pinned) {
  for (Picture& picture : pictures) {
    if (residence == Residence::kDevice) picture = gpu::upload(device, picture, pinned.planes());
    if (residence != Residence::kPinned) continue;
    const Picture copy = pinned.take();
    copy_planes(picture, copy, pinned.planes());
    picture = copy;
  }
  return pictures;
}

void measure(benchmark::State& state, const parity::Clip& clip, const Task& task, const Place& place,
             const DeviceHandle& device) {
  Features features;
  std::vector<Model> models;
  for (const auto& [metric, options] : task.metrics) features.add(metric, options);
  for (const std::string& version : task.models) {
    add_features(features, models.emplace_back(Model::from_version(version, {.name = version})));
  }
  ScoreTable table;
  Scorer scorer(Plan(features, clip.format(), {.device = device, .cpumask = simd::cpumask_for(place.target)}),
                table, scorer_settings());
  const auto reference = move_pictures(clip.reference, place.residence, device, scorer.pictures());
  const auto distorted = move_pictures(clip.distorted, place.residence, device, scorer.pictures());

  uint32_t next = 0;
  const auto score = [&](uint32_t frames) {
    const uint32_t first = next;
    for (; next < first + frames; ++next) {
      scorer.push(next, reference[next % reference.size()], distorted[next % distorted.size()]);
    }
    scorer.wait_for(next - 1);
    // The last frame's motion waits for the frame after it.
    return predict(models, table, {std::max(first, 1U) - 1, next - 2}, clip.format(),
                   device ? kPredictionThreads : 0);
  };

  const bool fast = device && device_info(*device).kind != DeviceKind::kSoftware;
  const std::vector<ModelSummary> warm_up = score(fast ? 64 : 2);
  const uint32_t frames = fast ? 1000 : 4;
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(score(frames));
  state.counters["fps"] = benchmark::Counter(frames, benchmark::Counter::kIsIterationInvariantRate);
  state.counters["frame"] =
      benchmark::Counter(frames, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
  if (!warm_up.empty()) state.SetLabel(fmt::format("score {:.6f}", warm_up.back().score.mean));
}

int run(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const parity::Clip clip = argc == 3 ? parity::read_clip(argv[1], argv[2], kResidentFrames)
                                      : parity::make_clip(parity::Content::kScene, {1920, 1080}, 3);
  std::map<std::string, DeviceHandle> devices;
  for (const Place& place : all_places()) {
    for (const Task& task : all_tasks()) {
      auto* registered = benchmark::RegisterBenchmark(
          (task.name + "/" + place.name).c_str(), [&, task, place](benchmark::State& state) {
            try {
              if (!devices.contains(place.backend)) devices[place.backend] = open_device(place.backend);
              measure(state, clip, task, place, devices[place.backend]);
            } catch (const Error& error) {
              state.SkipWithError(error.what());
            }
          });
      registered->Unit(benchmark::kMillisecond);
      if (place.backend != "cpu") registered->UseRealTime();
    }
  }
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}

}  // namespace
}  // namespace lockstep

int main(int argc, char** argv) {
  try {
    return lockstep::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
