// Implements libvmaf/libvmaf_vulkan.h.
#include <algorithm>
#include <utility>

#include "backends/vulkan/vulkan_backend.h"
#include "capi/context.h"
#include "capi/gpu_state.h"
#include "capi/vulkan_imports.h"
#include "engine/devices.h"
#include "libvmaf/libvmaf_vulkan.h"

using namespace lockstep;
using namespace lockstep::capi;

struct VmafVulkanState {
  DeviceHandle device;
  unsigned depth;
  // The state keeps what vmaf_vulkan_import_image imports, since that call names no context.
  std::shared_ptr<VulkanImports> images;
};

namespace {

// The context has its own share of the state, so the two may be freed in either order.
struct VulkanLink {
  std::shared_ptr<VulkanImports> images;
  // Keeps what vmaf_vulkan_import_frames imports.
  std::shared_ptr<VulkanImports> frames;
};

#ifdef LOCKSTEP_HAS_VULKAN
constexpr bool kHasVulkan = true;
#else
constexpr bool kHasVulkan = false;
#endif

constexpr unsigned kUsualDepth = 4;
constexpr unsigned kMaxDepth = 8;

template <class State>
State& checked(State* state) {
  require_built("vulkan");
  return *required(state, "the state");
}

const VulkanLink& link_of(Context& context) {
  require_built("vulkan");
  return context.link<VulkanLink>("Vulkan");
}

std::shared_ptr<VulkanImports> make_imports([[maybe_unused]] const DeviceHandle& device,
                                            [[maybe_unused]] unsigned depth) {
  if constexpr (kHasVulkan) return std::make_shared<VulkanImports>(vulkan::make_importer(device), depth);
  return nullptr;
}

void clear(VmafVulkanState** state) {
  *required(state, "the state's address") = nullptr;
  require_built("vulkan");
}

VmafVulkanState* make_state(const DeviceHandle& device, unsigned wanted_depth) {
  const unsigned depth = wanted_depth == 0 ? kUsualDepth : std::min(wanted_depth, kMaxDepth);
  return new VmafVulkanState{device, depth, make_imports(device, depth)};
}

void borrow(VmafVulkanState** state, const VmafVulkanSharedDevice* lent) {
  clear(state);
  const VmafVulkanExternalHandles& handles = required(lent, "the device")->handles;
  if constexpr (kHasVulkan) {
    *state = make_state(
        vulkan::borrow({handles.instance, handles.physical_device, handles.device, handles.queue,
                        handles.queue_family_index, handles.api_version, lent->get_instance_proc_addr,
                        lent->enabled_features, lent->lock_queue, lent->unlock_queue, lent->opaque}),
        kUsualDepth);
  }
}

DeviceSupply::Kind to_kind(VmafVulkanPicturePreallocationMethod method) {
  if (method == VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_HOST) return DeviceSupply::Kind::kHost;
  if (method == VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_DEVICE) return DeviceSupply::Kind::kPinned;
  fail("{} is not a preallocation method", static_cast<int>(method));
}

vulkan::ForeignFrame to_frame(const VmafVulkanFrame& given) {
  vulkan::ForeignFrame frame{.image_count = given.image_count,
                             .format = to_format(given),
                             .x = given.x,
                             .y = given.y,
                             .shift = given.shift};
  for (size_t i = 0; i < std::min<size_t>(given.image_count, frame.images.size()); ++i) {
    const VmafVulkanImage& image = given.images[i];
    frame.images.at(i) = {image.image,        image.format,     image.usage,
                          image.create_flags, image.layout,     image.queue_family,
                          image.semaphore,    image.wait_value, image.signal_value};
  }
  if constexpr (kHasVulkan) vulkan::check_frame(frame);
  return frame;
}

// Waits until the images are copied, since nothing else tells their owner that they are free.
void read_images(Context& context, VulkanImports& images, uint32_t index) {
  const auto [reference, distorted] = images.take(index);
  if constexpr (kHasVulkan) {
    vulkan::wait_for_import(*context.attached(), reference.end > distorted.end ? reference : distorted);
  }
  images.check_samples();
  const Format& format = reference.picture.format();
  const bool has_chroma = format.planes() > 1 && distorted.picture.format().planes() > 1;
  if (has_chroma && context.reads_chroma(format)) {
    context.read(reference.picture, distorted.picture, index);
  } else {
    context.read_luma(reference.picture, distorted.picture, index);
  }
}

}  // namespace

int vmaf_vulkan_available() { return kHasVulkan ? 1 : 0; }

int vmaf_vulkan_list_devices() { return print_devices(__func__, "vulkan"); }

int vmaf_vulkan_state_init(VmafVulkanState** state, VmafVulkanConfiguration cfg) {
  return guarded(__func__, [&] {
    clear(state);
    if constexpr (kHasVulkan) {
      const auto open = cfg.enable_validation != 0 ? vulkan::open_validated : vulkan::open;
      *state = make_state(open(std::max(cfg.device_index, 0)), cfg.max_outstanding_frames);
    }
  });
}

int vmaf_vulkan_state_init_external(VmafVulkanState** state, VmafVulkanExternalHandles handles) {
  const VmafVulkanSharedDevice device{.handles = handles};
  return guarded(__func__, [&] { borrow(state, &device); });
}

int vmaf_vulkan_state_init_shared(VmafVulkanState** state, const VmafVulkanSharedDevice* device) {
  return guarded(__func__, [&] { borrow(state, device); });
}

int vmaf_vulkan_state_device(VmafVulkanState* state, VmafVulkanSharedDevice* device) {
  return guarded(__func__, [&] {
    gpu::Device& opened = *checked(state).device;
    if constexpr (kHasVulkan) {
      const vulkan::SharedDevice lent = vulkan::share(opened);
      *required(device, "the device") = {
          {lent.instance, lent.physical_device, lent.device, lent.queue, lent.queue_family, lent.api_version},
          lent.loader,
          nullptr,
          lent.lock_queue,
          lent.unlock_queue,
          lent.opaque};
    }
  });
}

unsigned vmaf_vulkan_state_max_outstanding_frames(const VmafVulkanState* state) {
  return state != nullptr ? state->depth : 0;
}

int vmaf_vulkan_import_state(VmafContext* vmaf, VmafVulkanState* state) {
  return guarded(__func__, vmaf, [&](Context& context) {
    const DeviceHandle& device = checked(state).device;
    const VulkanLink link{state->images, make_imports(device, state->depth)};
    context.attach(device, link);
    context.ignore_gpumask();
    context.guard_scores([frames = link.frames] { frames->check_samples(); });
  });
}

void vmaf_vulkan_state_free(VmafVulkanState** state) {
  if (state == nullptr || *state == nullptr) return;
  vmaf_vulkan_wait_compute(*state);
  delete std::exchange(*state, nullptr);
}

int vmaf_vulkan_preallocate_pictures(VmafContext* vmaf, VmafVulkanPictureConfiguration cfg) {
  return guarded(__func__, vmaf, [&](Context& context) {
    link_of(context);
    if (cfg.pic_prealloc_method == VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_NONE) return;
    if (context.has_device_pool()) fail(std::errc::device_or_resource_busy, "the context has a pool already");
    context.preallocate_for_device(to_format(cfg.pic_params), to_kind(cfg.pic_prealloc_method));
  });
}

int vmaf_vulkan_picture_fetch(VmafContext* vmaf, VmafPicture* pic) {
  return guarded(__func__, vmaf, [&](Context& context) {
    *required(pic, "the picture") = {};
    require_built("vulkan");
    const bool is_plain = !context.has_device_pool() && context.format();
    *pic =
        is_plain ? lend({.picture = allocate_zeroed_picture(*context.format())}) : context.fetch_for_device();
  });
}

int vmaf_vulkan_import_image(VmafVulkanState* state, uintptr_t vk_image, uint32_t vk_format,
                             uint32_t vk_layout, uintptr_t vk_semaphore, uint64_t vk_semaphore_value,
                             unsigned w, unsigned h, unsigned bpc, int is_ref, unsigned index) {
  return guarded(__func__, [&] {
    VulkanImports& images = *checked(state).images;
    if (bpc != 8 && bpc != 10 && bpc != 12 && bpc != 16) fail("bpc must be 8, 10, 12 or 16, not {}", bpc);
    const vulkan::ForeignImage image{.image = vk_image,
                                     .format = vk_format,
                                     .layout = vk_layout,
                                     .semaphore = vk_semaphore,
                                     .wait_value = vk_semaphore_value};
    if constexpr (kHasVulkan) {
      images.import_half(vulkan::lone_image_frame(image, to_format(VMAF_PIX_FMT_YUV400P, bpc, w, h)),
                         is_ref != 0, index);
    }
  });
}

int vmaf_vulkan_import_frames(VmafContext* vmaf, const VmafVulkanFrame* ref, const VmafVulkanFrame* dist,
                              unsigned index) {
  return guarded(__func__, vmaf, [&](Context& context) {
    VulkanImports& frames = *link_of(context).frames;
    const std::array pair{to_frame(*required(ref, "the reference frame")),
                          to_frame(*required(dist, "the distorted frame"))};
    frames.import_pair(pair, context.expect(pair[0].format, pair[1].format, index), index);
  });
}

int vmaf_vulkan_wait_compute(VmafVulkanState* state) {
  return guarded(__func__, [&] {
    gpu::Device& device = *checked(state).device;
    if constexpr (kHasVulkan) vulkan::wait_for_imports(device);
  });
}

int vmaf_vulkan_read_imported_pictures(VmafContext* vmaf, unsigned index) {
  return guarded(__func__, vmaf, [&](Context& context) {
    const VulkanLink& link = link_of(context);
    if (!link.frames->has(index)) return read_images(context, *link.images, index);
    const auto [reference, distorted] = link.frames->take(index);
    context.read(reference.picture, distorted.picture, index);
  });
}

int vmaf_vulkan_transferred_bytes(const VmafVulkanState* state, uint64_t* to_device, uint64_t* to_host) {
  return guarded(__func__, [&] {
    const gpu::Device& device = *checked(state).device;
    if constexpr (kHasVulkan) {
      const vulkan::Traffic traffic = vulkan::traffic(device);
      *required(to_device, "to_device") = traffic.to_device;
      *required(to_host, "to_host") = traffic.to_host;
    }
  });
}
