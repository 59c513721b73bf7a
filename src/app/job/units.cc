#include "app/job/units.h"

#include <algorithm>

#include "app/job/messages.h"
#include "core/fail.h"
#include "engine/steps.h"
#include "video/convert/vulkan_frames.h"
#include "video/read/decoding.h"
#include "video/read/messages.h"

namespace lockstep::job {
namespace {

using video::HardwareDecoding;

bool may_have_decoders(const DeviceHandle& device) {
  if (!device) return false;
  const DeviceInfo& info = device_info(*device);
  return (info.backend == "cuda" || info.backend == "vulkan") && info.kind != DeviceKind::kSoftware;
}

std::shared_ptr<const video::HardwareDecoders> open_decoders(const video::Decoding& decoding,
                                                             const gpu::Device& device) {
#ifdef LOCKSTEP_HAS_CUDA
  if (const DeviceInfo& info = device_info(device); info.backend == "cuda")
    return decoding.open_cuda_decoders(cuda::share_context(info.index));
#endif
  return decoding.open_vulkan_decoders(video::vulkan_driver_index(device));
}

// Returns the videos that a GPU may decode. With --hwdec on, it reports why each other compressed video is
// not among them.
std::vector<video::Video*> suited_videos(video::Inputs& inputs, const WarningSink& report) {
  std::vector<video::Video*> suited;
  for (video::Video& video : inputs.videos()) {
    const video::SourceInfo& info = video.info();
    if (info.hardware_obstacle.empty()) {
      suited.push_back(&video);
    } else if (inputs.settings().hardware_decoding == HardwareDecoding::kOn &&
               info.kind == video::Kind::kDecoded) {
      report(diagnose(video::kDecodedInSoftware, info.path, info.hardware_obstacle));
    }
  }
  return suited;
}

}  // namespace

Unit open_unit(const DeviceHandle& device, video::Inputs& inputs, bool backend_is_named,
               const WarningSink& report) {
  const HardwareDecoding wish = inputs.settings().hardware_decoding;
  if (wish == HardwareDecoding::kOn && !may_have_decoders(device)) fail(kNoHardwareDecoders);
  if (wish == HardwareDecoding::kOff || !may_have_decoders(device)) return {device};
  const bool is_asked_for = wish == HardwareDecoding::kOn || backend_is_named;
  // Vulkan's decoders are used only on request, and opening them takes a while.
  if (!is_asked_for && device_info(*device).backend == "vulkan") return {device};
  const std::vector<video::Video*> suited = suited_videos(inputs, report);
  if (suited.empty()) return {device};
  const video::Video* concerned = suited.front();
  try {
    const DeviceInfo& info = device_info(*device);
    const auto decoders =
        open_decoders(video::load_decoding(inputs.settings(), "a video must be decoded"), *device);
    bool used = false;
    for (video::Video* video : suited) {
      concerned = video;
      if (decoders->engines(video->info()) == 0) {
        if (wish == HardwareDecoding::kOn)
          fail("{} has no decoder for such {} video", info.name, video->info().codec);
      } else if (is_asked_for || decoders->report_errors(video->info())) {
        used = true;
      } else {
        video->leave_to_software(
            "its decoder would not report damage inside a picture; --hwdec on takes that risk");
        report(diagnose(video::kDecodedInSoftware, video->info().path, video->info().hardware_obstacle));
      }
    }
    if (!used) return {device};
    return {decoders->vulkan_device() ? video::borrow_vulkan_device(decoders) : device, decoders};
  } catch (const Error& error) {
    if (wish == HardwareDecoding::kOn) fail(video::kGpuCannotDecode, concerned->info().path, error.what());
    report(diagnose(video::kDecodedInSoftware, concerned->info().path, error.what()));
    return {device};
  }
}

video::Destination destination_on(const Unit& unit, const Plan& plan, const Settings& settings) {
  const std::vector<Plan::Steps::Measurement>& all = plan.steps().measurements;
  const auto there =
      unit.device ? std::ranges::count(all, unit.device, &Plan::Steps::Measurement::device) : 0;
  const bool all_there = there > 0 && there == std::ssize(all);
  return {.chroma = plan.planes() > 1,
          .device = there > 0 ? unit.device : nullptr,
          .convert_on_device = all_there && !plan.steps().conversion,
          .decoders = all_there ? unit.decoders : nullptr,
          .cpumask = settings.cpumask};
}

}  // namespace lockstep::job
