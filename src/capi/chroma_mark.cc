#include "capi/chroma_mark.h"

#include <algorithm>
#include <cstring>
#include <string_view>

namespace lockstep::capi {
namespace {

constexpr std::string_view kPattern = "Lockstep: chroma is not written.";

// The start of the plane's first row.
gpu::Span marked_part(const Picture& picture, int plane) {
  const Format& format = picture.format();
  const size_t row_bytes =
      format.plane_height(plane) > 0 ? format.plane_width(plane) * format.sample_bytes() : 0;
  return {dynamic_cast<const gpu::Buffer*>(picture.block()),
          static_cast<size_t>(picture.plane(plane).data - picture.block()->data()),
          std::min(row_bytes, kPattern.size())};
}

}  // namespace

ChromaMark::ChromaMark(gpu::Device& device)
    : pattern_(device.allocate(kPattern.size(), gpu::Memory::kPinned)),
      found_(device.allocate(2 * kPattern.size(), gpu::Memory::kPinned)),
      lane_(device.make_lane()) {
  std::memcpy(pattern_->data(), kPattern.data(), kPattern.size());
}

void ChromaMark::run(const gpu::Submission& submission) {
  lane_->submit(submission);
  lane_->wait();
}

void ChromaMark::put_on(const Picture& picture) {
  gpu::Submission submission;
  for (const int plane : {1, 2}) {
    const gpu::Span part = marked_part(picture, plane);
    submission.uploads.push_back({{pattern_.get(), 0, part.bytes}, part.buffer, part.offset});
  }
  const std::scoped_lock lock(mutex_);
  run(submission);
}

bool ChromaMark::is_on(const Picture& picture) {
  gpu::Submission submission;
  for (const int plane : {1, 2}) {
    submission.downloads.push_back(
        {marked_part(picture, plane), found_.get(), (plane - 1) * kPattern.size()});
  }
  const std::scoped_lock lock(mutex_);
  run(submission);
  return std::ranges::any_of(submission.downloads, [&](const gpu::Copy& copy) {
    return copy.from.bytes > 0 &&
           std::memcmp(found_->data() + copy.to_offset, kPattern.data(), copy.from.bytes) == 0;
  });
}

}  // namespace lockstep::capi
