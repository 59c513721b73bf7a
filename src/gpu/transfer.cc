#include "gpu/transfer.h"

#include <algorithm>

#include "core/fail.h"
#include "core/out_of_range.h"

namespace lockstep::gpu {
namespace {

// Ordinary memory is copied into pinned memory first. That would cost the caller as much as making the
// picture, so threads do it, unless waking them costs more.
constexpr unsigned kCopiers = 3;
constexpr size_t kBytesWorthAThread = size_t{256} << 10;

const Buffer* buffer_of(const Picture& picture) { return dynamic_cast<const Buffer*>(picture.block()); }

bool has_pitches(const Picture& picture, const PicturePool& pool) {
  for (int plane = 0; plane < pool.planes(); ++plane) {
    if (picture.plane(plane).pitch != pool.layout().pitch.at(plane)) return false;
  }
  return true;
}

// Both pictures must lie in buffers and have the same pitches.
void add_copies(const Picture& from, const Picture& to, int planes, std::vector<Copy>& copies) {
  const auto offset = [](const Picture& picture, int plane) {
    return static_cast<size_t>(picture.plane(plane).data - picture.block()->data());
  };
  for (int plane = 0; plane < planes; ++plane) {
    const size_t bytes = from.plane(plane).pitch * from.height(plane);
    copies.push_back({{buffer_of(from), offset(from, plane), bytes}, buffer_of(to), offset(to, plane)});
  }
}

void run_now(Lane& lane, const Submission& submission) {
  lane.submit(submission);
  lane.wait();
}

}  // namespace

PicturePool picture_pool(const DeviceHandle& device, Memory memory, const Format& format, int planes) {
  return {format, planes, [device, memory](size_t bytes) { return device->allocate(bytes, memory); }};
}

std::unique_ptr<Buffer> upload(Device& device, std::span<const std::byte> values) {
  const auto pinned = device.allocate(values.size(), Memory::kPinned);
  auto resident = device.allocate(values.size(), Memory::kDevice);
  std::ranges::copy(values, pinned->data());
  run_now(*device.make_lane(), {.uploads = {{{pinned.get(), 0, values.size()}, resident.get()}}});
  return resident;
}

Picture upload(const DeviceHandle& device, const Picture& picture, int planes) {
  Uploader uploader(device, picture.format(), planes);
  Uploads uploads;
  Picture resident = uploader.on_device(picture, uploads);
  for (std::future<void>& copy : uploads.staging) copy.get();
  run_now(*device->make_lane(), {.uploads = uploads.copies});
  return resident;
}

Picture Downloader::on_host(const Picture& picture) {
  if (picture.on_host()) return picture;
  const Buffer* buffer = buffer_of(picture);
  if (buffer == nullptr) fail("a picture lies in memory that no back end owns");
  if (Device& device = buffer->device(); &device != device_) {
    lane_ = device.make_lane();
    pool_ = picture_pool(device.shared_from_this(), Memory::kPinned, picture.format(), planes_);
    device_ = &device;
  }
  if (!has_pitches(picture, *pool_)) fail("a device picture does not have the pitch of its pool");
  Picture copy = pool_->take().with_odd_chroma(picture.has_odd_chroma());
  Submission submission;
  add_copies(picture, copy, planes_, submission.downloads);
  run_now(*lane_, submission);
  for (int plane = 0; plane < planes_; ++plane) {
    if (const std::optional<OutOfRange> bad = find_out_of_range(copy.format(), plane, copy.plane(plane))) {
      fail("a device picture has the sample {}, above the {}-bit maximum; {}", bad->sample,
           copy.format().depth, kOutOfRangeRemedy);
    }
  }
  return copy;
}

Uploader::Uploader(const DeviceHandle& device, const Format& format, int planes)
    : device_(*device),
      pinned_(picture_pool(device, Memory::kPinned, format, planes)),
      resident_(picture_pool(device, Memory::kDevice, format, planes)),
      foreign_(planes),
      copiers_(pinned_.layout().bytes >= kBytesWorthAThread ? kCopiers : 0) {}

bool Uploader::lies_in_own_buffer(const Picture& picture) const {
  const Buffer* buffer = buffer_of(picture);
  return buffer != nullptr && &buffer->device() == &device_ && has_pitches(picture, resident_);
}

Picture Uploader::stage(const Picture& picture, Uploads& uploads) {
  Picture pinned = pinned_.take().with_odd_chroma(picture.has_odd_chroma());
  uploads.staging.push_back(
      copiers_.run([from = foreign_.on_host(picture), pinned,
                    planes = pinned_.planes()](unsigned /*worker*/) { copy_planes(from, pinned, planes); }));
  return pinned;
}

Picture Uploader::on_device(const Picture& picture, Uploads& uploads) {
  Picture source = uploads.held.emplace_back(lies_in_own_buffer(picture) ? picture : stage(picture, uploads));
  if (!source.on_host()) return source;
  Picture resident = uploads.held.emplace_back(resident_.take().with_odd_chroma(picture.has_odd_chroma()));
  add_copies(source, resident, resident_.planes(), uploads.copies);
  return resident;
}

}  // namespace lockstep::gpu
