// Gathers the planes of Core Video's surfaces into device pictures. It needs nothing of Apple's, so it is
// built and tested everywhere.
#pragma once

#include <bitset>
#include <mutex>
#include <optional>

#include "backends/metal/surface.h"
#include "capi/context.h"
#include "capi/imported_pairs.h"
#include "gpu/repack.h"

namespace lockstep::capi {

// The methods are thread-safe. A call that throws for its arguments changes nothing.
class SurfaceImport {
 public:
  static constexpr size_t kMaxWaiting = 64;

  explicit SurfaceImport(DeviceHandle device) : device_(std::move(device)) {}

  const DeviceHandle& device() const { return device_; }

  // Copies Y, U or V of a 4:2:0 surface, and waits for the copy.
  void import(const metal::Surface& surface, unsigned plane, const Format& format, bool is_reference,
              uint32_t index);

  void read(Context& context, uint32_t index);

 private:
  struct Half {
    Picture picture;
    std::bitset<3> imported;
  };

  struct Copier {
    PicturePool pool;
    gpu::Repacker repacker;
    std::unique_ptr<gpu::Lane> lane;
  };

  DeviceHandle device_;
  std::mutex mutex_;
  ImportedPairs<Half> waiting_{kMaxWaiting};
  // The first import creates the copier, and fixes its format.
  std::optional<Copier> copier_;
};

}  // namespace lockstep::capi
