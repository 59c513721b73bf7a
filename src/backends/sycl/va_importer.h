// Brings NV12 and P010 surfaces of VA-API into planar pictures on a device.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "gpu/device.h"
#include "lockstep/picture.h"

struct _VADRMPRIMESurfaceDescriptor;  // NOLINT(readability-identifier-naming)

namespace lockstep::sycl {

// The function returns null, or throws an Error, if the device cannot address that DMA-BUF.
using DmaBufImport = std::function<std::unique_ptr<gpu::Buffer>(int descriptor, size_t bytes)>;

// Use it from one thread at a time.
class VaImporter {
 public:
  // `format` is 4:2:0, of 8 bits for NV12 or 10 for P010. If a surface is larger, its top left part is used.
  VaImporter(const DeviceHandle& device, const Format& format, DmaBufImport import_dma_buf);

  // Waits for the decoder and for its own copy, so the surface is free on return. It reads a DMA-BUF in place
  // if it can, and otherwise maps the surface and uploads it.
  Picture import(void* display, unsigned surface);

 private:
  struct Source;
  std::optional<Source> try_dma_buf(const _VADRMPRIMESurfaceDescriptor& surface);
  Source upload_mapped(void* display, unsigned surface);
  Picture convert(const Source& source);

  DeviceHandle device_;
  PicturePool pictures_;
  DmaBufImport import_dma_buf_;
  std::unique_ptr<gpu::Buffer> pinned_;
  std::unique_ptr<gpu::Buffer> uploaded_;
  std::unique_ptr<gpu::Lane> lane_;
};

}  // namespace lockstep::sycl
