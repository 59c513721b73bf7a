// Implements libvmaf/libvmaf_cuda.h.
#include <mutex>
#include <utility>

#include "backends/cuda/cuda_backend.h"
#include "capi/context.h"
#include "capi/frame_copier.h"
#include "engine/devices.h"
#include "libvmaf/libvmaf_cuda.h"

using namespace lockstep;
using namespace lockstep::capi;

// Most clients never free a state, and FFmpeg destroys its CUDA context right after vmaf_close. The
// VmafContexts therefore own the device, and the state holds it only until the first of them imports it.
struct VmafCudaState {
  void* cuda_context;
  DeviceHandle unclaimed;
  std::weak_ptr<gpu::Device> shared;
  std::mutex mutex;
};

namespace {

#ifdef LOCKSTEP_HAS_CUDA
constexpr bool kHasCuda = true;
#else
constexpr bool kHasCuda = false;
#endif

struct CudaLink {
  std::shared_ptr<FrameCopier> copier;
};

void require_cuda() { require_built("cuda"); }

DeviceHandle open_cuda([[maybe_unused]] void* cuda_context) {
  require_cuda();
  try {
    if constexpr (kHasCuda) return cuda::open_context(cuda_context);
    return nullptr;
  } catch (const Error& error) {
    // The error is rethrown as EINVAL, which is libvmaf's code for a missing driver or device.
    fail("{}", error.what());
  }
}

DeviceSupply::Kind to_kind(VmafCudaPicturePreallocationMethod method) {
  switch (method) {
    case VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE: return DeviceSupply::Kind::kDevice;
    case VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST: return DeviceSupply::Kind::kHost;
    case VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED: return DeviceSupply::Kind::kPinned;
    default: fail("{} is not a preallocation method", static_cast<int>(method));
  }
}

DeviceFrame to_frame(const VmafCudaFrame& given, const Format& format) {
  DeviceFrame frame{.shift = given.shift};
  for (int i = 0; i < 3; ++i) {
    const int step = given.interleaved != 0 && i > 0 ? 2 : 1;
    const int plane = step == 2 ? 1 : i;
    const Address start = reinterpret_cast<Address>(given.data[plane]);
    frame.components.at(i) = {start + static_cast<Address>((i - plane) * format.sample_bytes()),
                              given.stride[plane], step};
  }
  return frame;
}

}  // namespace

int vmaf_cuda_state_init(VmafCudaState** cu_state, VmafCudaConfiguration cfg) {
  return guarded(__func__, [&] {
    *required(cu_state, "the state's address") = nullptr;
    const DeviceHandle device = open_cuda(cfg.cu_ctx);
    *cu_state = new VmafCudaState{cfg.cu_ctx, device, device};
  });
}

int vmaf_cuda_import_state(VmafContext* vmaf, VmafCudaState* cu_state) {
  return guarded(__func__, vmaf, [&](Context& context) {
    require_cuda();
    const std::scoped_lock lock(required(cu_state, "the state")->mutex);
    DeviceHandle device = cu_state->shared.lock();
    if (!device) cu_state->shared = device = open_cuda(cu_state->cuda_context);
    context.attach(device, CudaLink{});
    cu_state->unclaimed.reset();
  });
}

int vmaf_cuda_preallocate_pictures(VmafContext* vmaf, VmafCudaPictureConfiguration cfg) {
  return guarded(__func__, vmaf, [&](Context& context) {
    require_cuda();
    if (cfg.pic_prealloc_method == VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_NONE) return;
    context.preallocate_for_device(to_format(cfg.pic_params), to_kind(cfg.pic_prealloc_method));
  });
}

int vmaf_cuda_fetch_preallocated_picture(VmafContext* vmaf, VmafPicture* pic) {
  return guarded(__func__, vmaf, [&](Context& context) {
    *required(pic, "the picture") = {};
    require_cuda();
    *pic = context.fetch_for_device();
  });
}

int vmaf_cuda_read_frames(VmafContext* vmaf, const VmafCudaFrame* ref, const VmafCudaFrame* dist,
                          unsigned index) {
  return guarded(__func__, vmaf, [&](Context& context) {
    require_cuda();
    std::shared_ptr<FrameCopier>& copier = context.link<CudaLink>("CUDA").copier;
    const Format format = to_format(*required(ref, "the reference frame"));
    const int planes = context.expect(format, to_format(*required(dist, "the distorted frame")), index);
    if (!copier || !copier->fits(format, planes))
      copier = std::make_shared<FrameCopier>(context.attached(), format, planes);
    const auto [reference, distorted] =
        copier->copy({to_frame(*ref, format), to_frame(*dist, format)}, index);
    context.read(reference, distorted, index);
  });
}

int vmaf_cuda_state_free(VmafCudaState* cu_state) {
  delete cu_state;
  return 0;
}
