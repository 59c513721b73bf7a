// Frames a second of a model on Vulkan: on the back end's own buffers and queues, and through
// vmaf_vulkan_import_frames on a borrowed device with one queue.
//
//   import_speed REF.y4m DIS.y4m [MODEL [FRAMES]]
//
// The first 16 frames are cycled. Each figure is the median of five runs, prediction included.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <deque>
#include <functional>

#include "app/parity/fixtures.h"
#include "core/fail.h"
#include "gpu/transfer.h"
#include "lockstep/prediction.h"
#include "lockstep/scorer.h"
#include "vulkan/client_frame.h"

namespace lockstep {
namespace {

struct Job {
  parity::Clip clip;
  std::string version;
  uint32_t frames;
};

struct Result {
  double fps;
  double score;
};

// The last frame's motion waits for the frame after it, so each run pools up to its last but one.
Result measure(const Job& job, const std::function<void(uint32_t index, size_t source)>& push,
               const std::function<double(uint32_t first, uint32_t last)>& pool) {
  std::array<Result, 6> runs{};  // the first warms up
  uint32_t next = 0;
  for (Result& run : runs) {
    const auto start = std::chrono::steady_clock::now();
    const uint32_t first = next;
    for (; next < first + job.frames; ++next) push(next, next % job.clip.reference.size());
    run.score = pool(std::max(first, 1U) - 1, next - 2);
    run.fps = job.frames / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(runs.begin() + 1, runs.end(), {}, &Result::fps);
  return {runs[3].fps, runs[0].score};
}

Result on_own_buffers(const Job& job) {
  const DeviceHandle device = open_device("vulkan");
  fmt::print("{}, {}, {}\n", device_info(*device).name, job.clip.format().describe(), job.version);
  const std::vector models{Model::from_version(job.version)};
  Features features;
  add_features(features, models[0]);
  ScoreTable table;
  const Plan plan(features, job.clip.format(), {.device = device});
  Scorer scorer(plan, table);
  parity::Clip resident = job.clip;
  for (auto* pictures : {&resident.reference, &resident.distorted}) {
    for (Picture& picture : *pictures) picture = gpu::upload(device, picture, plan.planes());
  }
  return measure(
      job,
      [&](uint32_t index, size_t i) { scorer.push(index, resident.reference[i], resident.distorted[i]); },
      [&](uint32_t first, uint32_t last) {
        scorer.wait_for(last);
        return predict(models, table, {first, last}, plan.format())[0].score.mean;
      });
}

void check(int result) {
  if (result < 0) fail("the library returned {}", result);
}

void report_import(const Job& job, const Result& own, bool graphics_queue, bool sampled) {
  const int depth = job.clip.format().depth;
  test::ClientDevice device({.graphics_queue = graphics_queue});
  test::Storage storage{
      {depth > 8 ? VK_FORMAT_G16_B16R16_2PLANE_420_UNORM : VK_FORMAT_G8_B8R8_2PLANE_420_UNORM},
      2,
      depth > 8 ? 16 - depth : 0};
  if (!sampled) storage.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  if (job.clip.format().chroma != Chroma::k420 || !test::ClientFrame::is_supported(device, storage)) {
    fail("this needs 4:2:0 video, and a device with multi-planar images");
  }
  std::deque<test::ClientFrame> frames;
  for (size_t i = 0; i < job.clip.reference.size(); ++i) {
    frames.emplace_back(device, storage, job.clip.format()).write(job.clip.reference[i]);
    frames.emplace_back(device, storage, job.clip.format()).write(job.clip.distorted[i]);
  }

  const VmafVulkanSharedDevice shared = device.shared();
  VmafVulkanState* state = nullptr;
  VmafContext* context = nullptr;
  VmafModel* model = nullptr;
  VmafModelConfig config{};
  check(vmaf_vulkan_state_init_shared(&state, &shared));
  check(vmaf_init(&context, {VMAF_LOG_LEVEL_WARNING}));
  check(vmaf_vulkan_import_state(context, state));
  check(vmaf_model_load(&model, &config, job.version.c_str()));
  check(vmaf_use_features_from_model(context, model));
  uint64_t pushed = 0;
  const Result result = measure(
      job,
      [&](uint32_t index, size_t i) {
        const std::array pair{frames[2 * i].describe(), frames[2 * i + 1].describe()};
        check(vmaf_vulkan_import_frames(context, pair.data(), &pair[1], index));
        frames[2 * i].was_read();
        frames[2 * i + 1].was_read();
        check(vmaf_vulkan_read_imported_pictures(context, index));
        ++pushed;
      },
      [&](uint32_t first, uint32_t last) {
        double score = 0;
        check(vmaf_score_pooled(context, model, VMAF_POOL_METHOD_MEAN, &score, first, last));
        return score;
      });
  uint64_t to_device = 0;
  uint64_t to_host = 0;
  check(vmaf_vulkan_transferred_bytes(state, &to_device, &to_host));
  fmt::print("{:8} queue, {:7} {:6.0f} fps  score {:.9f}  {:3.0f}%  {} bytes a frame to the host\n",
             graphics_queue ? "graphics" : "compute", sampled ? "sampled" : "copied", result.fps,
             result.score, 100 * result.fps / own.fps, to_host / pushed);
  vmaf_model_destroy(model);
  vmaf_close(context);
  vmaf_vulkan_state_free(&state);
  if (result.score != own.score) fail("the scores differ");
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) fail("usage: import_speed REF.y4m DIS.y4m [MODEL [FRAMES]]");
  const Job job{parity::read_clip(arguments[0], arguments[1], 16),
                arguments.size() > 2 ? arguments[2] : "vmaf_v0.6.1",
                static_cast<uint32_t>(arguments.size() > 3 ? std::max(2, std::stoi(arguments[3])) : 1000)};
  const Result own = on_own_buffers(job);
  fmt::print("{:23} {:6.0f} fps  score {:.9f}\n", "own buffers", own.fps, own.score);
  report_import(job, own, false, true);
  report_import(job, own, false, false);
  report_import(job, own, true, true);
}

}  // namespace
}  // namespace lockstep

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    lockstep::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
