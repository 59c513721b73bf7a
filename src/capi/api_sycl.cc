// Implements libvmaf/libvmaf_sycl.h.
#include <cstring>
#include <map>
#include <new>
#include <optional>
#include <utility>

#include "backends/sycl/frame_buffer.h"
#include "backends/sycl/sycl_device.h"
#include "backends/sycl/va_importer.h"
#include "capi/context.h"
#include "capi/gpu_state.h"
#include "engine/devices.h"
#include "gpu/transfer.h"
#include "libvmaf/libvmaf_sycl.h"

using namespace lockstep;
using namespace lockstep::capi;

namespace {

struct Frames {
  sycl::FrameBuffer reference;
  sycl::FrameBuffer distorted;
  std::optional<sycl::VaImporter> importer;
};

// What a state shares with the contexts that have imported it, so that they may end in any order.
struct Shared {
  std::shared_ptr<sycl::SyclDevice> device;
  std::optional<Frames> frames;
};

struct Link {
  std::shared_ptr<Shared> shared;
  std::optional<PicturePool> pictures;
};

}  // namespace

struct VmafSyclState {
  // VMAFx's patch for FFmpeg passes vmaf_sycl_state_free the state instead of its address. The function then
  // reads this first member as the pointer to free, so it must be null.
  VmafSyclState* always_null = nullptr;
  std::shared_ptr<Shared> shared;
  std::map<void*, std::unique_ptr<gpu::Buffer>> dma_bufs;
};

namespace {

// A build without SYCL never calls `work`, so the functions that it uses need not be linked.
template <class Work>
int with_sycl(const char* function, const VmafContext* context, [[maybe_unused]] const Work& work) {
  return guarded(function, context != nullptr ? context->logger() : Logger::global(), [&] {
    require_built("sycl");
#ifdef LOCKSTEP_HAS_SYCL
    work();
#endif
  });
}

template <class Work>
int with_sycl(const char* function, const Work& work) {
  return with_sycl(function, nullptr, work);
}

Shared& shared_of(VmafSyclState* state) { return *required(state, "the state")->shared; }

Link& link_of(VmafContext* context) { return required(context, "the context")->link<Link>("SYCL"); }

Frames& frames_of(Shared& shared) {
  if (!shared.frames) fail("vmaf_sycl_init_frame_buffers must be called first");
  return *shared.frames;
}

sycl::FrameBuffer& buffer_of(Frames& frames, int is_reference) {
  return is_reference != 0 ? frames.reference : frames.distorted;
}

Format frame_format(unsigned width, unsigned height, unsigned depth) {
  return to_format(VMAF_PIX_FMT_YUV420P, depth, width, height);
}

void check_fits(const sycl::FrameBuffer& buffer, const Format& format) {
  if (format == buffer.format()) return;
  fail("the frame is {}, but the frame buffers are {}", format.describe(), buffer.format().describe());
}

gpu::Memory to_memory(VmafSyclPicturePreallocationMethod method) {
  switch (method) {
    case VMAF_SYCL_PICTURE_PREALLOCATION_METHOD_DEVICE: return gpu::Memory::kDevice;
    case VMAF_SYCL_PICTURE_PREALLOCATION_METHOD_HOST: return gpu::Memory::kPinned;
    default: fail("{} is not a preallocation method", static_cast<int>(method));
  }
}

}  // namespace

int vmaf_sycl_list_devices(void) { return print_devices(__func__, "sycl"); }

int vmaf_sycl_state_init(VmafSyclState** sycl_state, VmafSyclConfiguration cfg) {
  if (sycl_state != nullptr) *sycl_state = nullptr;
  return with_sycl(__func__, [&] {
    required(sycl_state, "the state's address");
    const auto device =
        std::static_pointer_cast<sycl::SyclDevice>(open_configured("sycl", cfg.device_index, 0));
    device->profile().set_enabled(cfg.enable_profiling != 0);
    *sycl_state = new VmafSyclState{.shared = std::make_shared<Shared>(Shared{device})};
  });
}

int vmaf_sycl_import_state(VmafContext* vmaf, VmafSyclState* sycl_state) {
  return with_sycl(__func__, vmaf, [&] {
    const DeviceHandle device = shared_of(sycl_state).device;
    required(vmaf, "the context")->attach(device, Link{sycl_state->shared});
  });
}

void vmaf_sycl_state_free(VmafSyclState** sycl_state) {
  if (sycl_state != nullptr) delete std::exchange(*sycl_state, nullptr);
}

int vmaf_sycl_preallocate_pictures(VmafContext* vmaf, VmafSyclPictureConfiguration cfg) {
  return with_sycl(__func__, vmaf, [&] {
    Link& link = link_of(vmaf);
    if (cfg.pic_prealloc_method == VMAF_SYCL_PICTURE_PREALLOCATION_METHOD_NONE) return;
    if (link.pictures) fail(std::errc::device_or_resource_busy, "pictures have been preallocated already");
    link.pictures = gpu::picture_pool(link.shared->device, to_memory(cfg.pic_prealloc_method),
                                      to_format(cfg.pic_params), 1);
  });
}

int vmaf_sycl_picture_fetch(VmafContext* vmaf, VmafPicture* pic) {
  return with_sycl(__func__, vmaf, [&] {
    *required(pic, "the picture") = {};
    if (const Link& link = link_of(vmaf); link.pictures) {
      *pic = lend({.picture = link.pictures->take()});
    } else if (const std::optional<Format> format = vmaf->format()) {
      *pic = lend({.picture = allocate_zeroed_picture(*format)});
    } else {
      fail("no pictures have been preallocated");
    }
  });
}

int vmaf_sycl_init_frame_buffers(VmafContext* vmaf, unsigned w, unsigned h, unsigned bpc) {
  return with_sycl(__func__, vmaf, [&] {
    Shared& shared = *link_of(vmaf).shared;
    const Format format = frame_format(w, h, bpc);
    shared.frames.emplace(Frames{{shared.device, format}, {shared.device, format}});
  });
}

int vmaf_sycl_get_frame_buffers(VmafContext* vmaf, void** ref, void** dis) {
  return with_sycl(__func__, vmaf, [&] {
    Frames& frames = frames_of(*link_of(vmaf).shared);
    if (ref != nullptr) *ref = frames.reference.share();
    if (dis != nullptr) *dis = frames.distorted.share();
  });
}

int vmaf_sycl_upload_plane(VmafSyclState* sycl_state, const void* src, unsigned pitch, int is_ref, unsigned w,
                           unsigned h, unsigned bpc) {
  return with_sycl(__func__, [&] {
    sycl::FrameBuffer& buffer = buffer_of(frames_of(shared_of(sycl_state)), is_ref);
    buffer.invalidate();
    check_fits(buffer, frame_format(w, h, bpc));
    buffer.upload({static_cast<std::byte*>(const_cast<void*>(required(src, "the plane"))), pitch});
  });
}

int vmaf_sycl_import_va_surface(VmafSyclState* sycl_state, void* va_display, unsigned va_surface, int is_ref,
                                unsigned w, unsigned h, unsigned bpc) {
  return with_sycl(__func__, [&] {
    Shared& shared = shared_of(sycl_state);
    Frames& frames = frames_of(shared);
    sycl::FrameBuffer& buffer = buffer_of(frames, is_ref);
    buffer.invalidate();
    check_fits(buffer, frame_format(w, h, bpc));
    if (!frames.importer) {
      frames.importer.emplace(shared.device, buffer.format(),
                              std::bind_front(&sycl::SyclDevice::import_dma_buf, shared.device));
    }
    buffer.adopt(frames.importer->import(required(va_display, "the display"), va_surface));
  });
}

int vmaf_sycl_import_d3d11_surface(VmafSyclState* /*sycl_state*/, void* /*d3d11_device*/,
                                   void* /*d3d11_texture*/, unsigned /*subresource*/, int /*is_ref*/,
                                   unsigned /*w*/, unsigned /*h*/, unsigned /*bpc*/) {
  return guarded(__func__,
                 [] { fail(std::errc::function_not_supported, "sycl: Direct3D exists only on Windows"); });
}

int vmaf_read_pictures_sycl(VmafContext* vmaf, unsigned index) {
  return with_sycl(__func__, vmaf, [&] {
    Frames& frames = frames_of(*link_of(vmaf).shared);
    const Picture reference = frames.reference.snapshot(index, "reference");
    vmaf->read(reference, frames.distorted.snapshot(index, "distorted"), index);
  });
}

int vmaf_sycl_wait_compute(VmafContext* vmaf) {
  // There is nothing to wait for, since scoring reads copies of the buffers.
  return with_sycl(__func__, vmaf, [&] { link_of(vmaf); });
}

int vmaf_flush_sycl(VmafContext* vmaf) {
  return with_sycl(__func__, vmaf, [&] { required(vmaf, "the context")->flush(); });
}

int vmaf_sycl_dmabuf_import(VmafSyclState* sycl_state, int fd, size_t size, void** ptr) {
  return with_sycl(__func__, [&] {
    *required(ptr, "the pointer's address") = nullptr;
    sycl::SyclDevice& device = *shared_of(sycl_state).device;
    if (fd < 0 || size == 0) fail("descriptor {} with {} bytes is not a DMA-BUF", fd, size);
    std::unique_ptr<gpu::Buffer> buffer = device.import_dma_buf(fd, size);
    if (!buffer)
      fail(std::errc::not_supported, "sycl: the driver of {} imports no DMA-BUF", device.info().name);
    void* address = buffer->data();
    sycl_state->dma_bufs.emplace(address, std::move(buffer));
    *ptr = address;
  });
}

void vmaf_sycl_dmabuf_free(VmafSyclState* sycl_state, void* ptr) {
  if (ptr == nullptr) return;
  with_sycl(__func__, [&] {
    auto& mapped = required(sycl_state, "the state")->dma_bufs;
    if (const auto found = mapped.find(ptr); found != mapped.end()) {
      mapped.erase(found);
    } else {
      fail("the pointer is not one of vmaf_sycl_dmabuf_import");
    }
  });
}

int vmaf_sycl_profiling_enable(VmafSyclState* sycl_state) {
  return with_sycl(__func__, [&] { shared_of(sycl_state).device->profile().set_enabled(true); });
}

void vmaf_sycl_profiling_disable(VmafSyclState* sycl_state) {
  with_sycl(__func__, [&] { shared_of(sycl_state).device->profile().set_enabled(false); });
}

void vmaf_sycl_profiling_print(VmafSyclState* sycl_state) {
  with_sycl(__func__, [&] { fmt::print("{}", shared_of(sycl_state).device->profile().text()); });
}

int vmaf_sycl_profiling_get_string(VmafSyclState* sycl_state, char** output) {
  return with_sycl(__func__, [&] {
    *required(output, "the string's address") = nullptr;
    *output = strdup(shared_of(sycl_state).device->profile().text().c_str());
    if (*output == nullptr) throw std::bad_alloc();
  });
}
