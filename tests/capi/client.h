// A small client of the C API, with a synthetic clip.
#pragma once

#include <gmock/gmock.h>

#include <cerrno>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "libvmaf/libvmaf.h"
#include "lockstep/option_map.h"
#include "lockstep/picture.h"
#include "model/support.h"

namespace lockstep::test {

inline constexpr unsigned kWidth = 66;
inline constexpr unsigned kHeight = 50;
inline constexpr const char* kEstimate = "vmaf_estimate";
inline constexpr const char* kMotion2 = "VMAF_integer_feature_motion2_score";

enum class Role { kReference, kDistorted };

using ContextPointer = std::unique_ptr<VmafContext, int (*)(VmafContext*)>;
using ModelPointer = std::unique_ptr<VmafModel, void (*)(VmafModel*)>;

ContextPointer open_context(unsigned threads = 0, unsigned subsample = 1);
ModelPointer load_model(const char* version = kEstimate, VmafModelConfig config = {});
VmafFeatureDictionary* dictionary_of(const OptionMap& options);

// Paints a frame of the clip into every plane.
void paint(const VmafPicture& picture, unsigned frame, Role role);
VmafPicture make_picture(unsigned frame, Role role, VmafPixelFormat format = VMAF_PIX_FMT_YUV420P,
                         unsigned depth = 8);

// Returns a frame of the clip as a picture for the C++ API.
Picture plain_picture(unsigned frame, Role role);

// Returns vmaf_read_pictures' result, and releases the pictures if it fails.
int read_frame(VmafContext* context, unsigned frame);

// Reads the frames from `first` to before `end`, and flushes.
void read_clip(VmafContext* context, unsigned end, unsigned first = 0);

// Returns the built-in estimate's scores for the clip, computed through the C++ API.
std::vector<double> expected_scores(unsigned frames);

std::vector<double> scores_of(VmafContext* context, VmafModel* model, unsigned frames);

// Succeeds if the call returns the negative of `code` and logs `reason`.
testing::AssertionResult refused(const std::function<int()>& call, const std::string& reason,
                                 int code = EINVAL);

#define EXPECT_REFUSED(call, ...) EXPECT_TRUE(::lockstep::test::refused([&] { return call; }, __VA_ARGS__))

}  // namespace lockstep::test
