#include "capi/chroma_mark.h"

#include <algorithm>
#include <cstring>
#include <string_view>

namespace lockstep::capi {
namespace {

constexpr std::string_view kPattern = "Lockstep: chroma is not written.";

constexpr int kMarkedPlane = 2;

// The mark lies at the start of the plane's first row.
gpu::Span marked_part(const Picture& picture) {
  const Format& format = picture.format();
  const size_t row_bytes =
      format.plane_height(kMarkedPlane) > 0 ? format.plane_width(kMarkedPlane) * format.sample_bytes() : 0;
  return {dynamic_cast<const gpu::Buffer*>(picture.block()),
          static_cast<size_t>(picture.plane(kMarkedPlane).data - picture.block()->data()),
          std::min(row_bytes, kPattern.size())};
}

}  // namespace

ChromaMark::ChromaMark(gpu::Device& device, PicturePool pool)
    : device_(device),
      pool_(std::move(pool)),
      pattern_(device.allocate(kPattern.size(), gpu::Memory::kPinned)),
      found_(device.allocate(2 * kPattern.size(), gpu::Memory::kPinned)),
      lane_(device.make_lane()) {
  std::memcpy(pattern_->data(), kPattern.data(), kPattern.size());
}

void ChromaMark::run_and_mark_spares(gpu::Submission submission) {
  std::vector<Picture> fresh;
  while (marked_.size() + fresh.size() < 2) {
    const gpu::Span part = marked_part(fresh.emplace_back(pool_.take()));
    submission.uploads.push_back({{pattern_.get(), 0, part.bytes}, part.buffer, part.offset});
  }
  lane_->submit(submission);
  lane_->wait();
  marked_.insert(marked_.end(), fresh.begin(), fresh.end());
}

Picture ChromaMark::take_marked() {
  const std::scoped_lock lock(mutex_);
  if (marked_.empty()) run_and_mark_spares({});
  Picture picture = std::move(marked_.back());
  marked_.pop_back();
  return picture;
}

bool ChromaMark::is_on_either(const Picture& reference, const Picture& distorted) {
  gpu::Submission submission;
  for (const Picture* picture : {&reference, &distorted}) {
    if (picture->on_host()) continue;
    const gpu::Span part = marked_part(*picture);
    if (&part.buffer->device() != &device_ || part.bytes == 0) continue;
    submission.downloads.push_back({part, found_.get(), submission.downloads.size() * kPattern.size()});
  }
  if (submission.downloads.empty()) return false;
  const std::scoped_lock lock(mutex_);
  run_and_mark_spares(submission);
  return std::ranges::any_of(submission.downloads, [&](const gpu::Copy& copy) {
    return std::memcmp(found_->data() + copy.to_offset, kPattern.data(), copy.from.bytes) == 0;
  });
}

}  // namespace lockstep::capi
