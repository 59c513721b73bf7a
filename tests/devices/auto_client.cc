// Scores a preallocated pair through the C API, where VMAF_BACKEND says, and prints its PSNR.
#include <cstdio>
#include <cstring>

#include "libvmaf/libvmaf.h"

namespace {

constexpr unsigned kSide = 32;

bool fetch_flat(VmafContext* vmaf, VmafPicture& picture, int luma) {
  if (vmaf_fetch_preallocated_picture(vmaf, &picture) != 0) return false;
  std::memset(picture.data[0], luma, picture.stride[0] * kSide);
  return true;
}

}  // namespace

int main() {
  VmafContext* vmaf = nullptr;
  if (vmaf_init(&vmaf, {.log_level = VMAF_LOG_LEVEL_INFO}) != 0) return 1;
  VmafPicture reference;
  VmafPicture distorted;
  double score = 0;
  const bool scored = vmaf_preallocate_pictures(vmaf, {{kSide, kSide, 8, VMAF_PIX_FMT_YUV420P}, 2}) == 0 &&
                      vmaf_use_feature(vmaf, "psnr", nullptr) == 0 && fetch_flat(vmaf, reference, 100) &&
                      fetch_flat(vmaf, distorted, 103) &&
                      vmaf_read_pictures(vmaf, &reference, &distorted, 0) == 0 &&
                      vmaf_read_pictures(vmaf, nullptr, nullptr, 0) == 0 &&
                      vmaf_feature_score_at_index(vmaf, "psnr_y", &score, 0) == 0;
  std::printf("%.6f\n", score);
  return vmaf_close(vmaf) == 0 && scored ? 0 : 1;
}
