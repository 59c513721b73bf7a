// Tests VMAF_BACKEND, and what libvmaf_cuda.h does once it has a device, which is the same for every back
// end.
#include "support/devices.h"

#include "capi/client.h"
#include "capi/context.h"
#include "gpu/transfer.h"
#include "libvmaf/libvmaf_cuda.h"

namespace lockstep::test {
namespace {

using capi::DeviceSupply;
using testing::HasSubstr;

constexpr unsigned kFrames = 3;
constexpr Format kFormat{kWidth, kHeight};

TEST(Backend, ABadOrMissingOneFailsAtOnceByName) {
  VmafContext* context = nullptr;
  const auto init_with = [&](const char* backend) {
    const ScopedVariable variable("VMAF_BACKEND", backend);
    return vmaf_init(&context, {VMAF_LOG_LEVEL_WARNING});
  };
  for (const char* text : {"gpu", "cuda:", "cuda:x", "cuda:-1", "cpu:0", ":0"}) {
    EXPECT_REFUSED(init_with(text), std::string("it is \"") + text);
  }
  EXPECT_REFUSED(init_with("cuda:99"), "VMAF_BACKEND=cuda:99", ENODEV);
  EXPECT_REFUSED(init_with("vulkan:99"), "VMAF_BACKEND=vulkan:99", ENODEV);
  EXPECT_EQ(context, nullptr);
  for (const char* text : {"", " CPU\r", "auto"}) {
    EXPECT_EQ(init_with(text), 0);
    EXPECT_EQ(vmaf_close(context), 0);
  }
}

TEST(Cuda, AStateServesContextsInTurnOrSaysWhyThereIsNone) {
  const ContextPointer first = open_context();
  VmafCudaState* state = nullptr;
  if (probe_backend("cuda").devices.empty()) {
    EXPECT_REFUSED(vmaf_cuda_state_init(&state, {}), "cuda",
                   std::ranges::count(built_backends(), "cuda") > 0 ? EINVAL : ENOSYS);
    GTEST_SKIP() << "there is no CUDA device";
  }
  ASSERT_EQ(vmaf_cuda_state_init(&state, {}), 0);
  for (const auto method :
       {VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST, VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED,
        VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE}) {
    const ContextPointer context = open_context();
    const VmafCudaPictureConfiguration pictures{{kWidth, kHeight, 8, VMAF_PIX_FMT_YUV420P}, method};
    EXPECT_REFUSED(vmaf_cuda_preallocate_pictures(context.get(), pictures), "must be imported");
    EXPECT_EQ(vmaf_cuda_import_state(context.get(), state), 0);
    EXPECT_EQ(vmaf_cuda_preallocate_pictures(context.get(), pictures), 0);
    VmafPicture picture;
    EXPECT_EQ(vmaf_cuda_fetch_preallocated_picture(context.get(), &picture), 0);
    EXPECT_EQ(vmaf_picture_unref(&picture), 0);
  }
  EXPECT_EQ(vmaf_cuda_state_free(state), 0);
}

class OnDevice : public DeviceTest {
 protected:
  void open(uint64_t gpumask = 0) {
    VmafContext* opened = nullptr;
    ASSERT_EQ(vmaf_init(&opened, {.log_level = VMAF_LOG_LEVEL_DEBUG, .gpumask = gpumask}), 0);
    context.reset(opened);
  }

  void attach(DeviceSupply::Kind kind, uint64_t gpumask = 0) {
    open(gpumask);
    context->attach(device());
    context->preallocate_for_device(kFormat, kind);
  }

  // Copies the first `planes` planes in, as a client would.
  VmafPicture fetch(unsigned frame, Role role, int planes) {
    const VmafPicture lent = context->fetch_for_device();
    const Picture target = capi::picture_of(lent, "fetched");
    if (target.on_host()) {
      paint(lent, frame, role);
      return lent;
    }
    const Picture source = gpu::upload(device(), plain_picture(frame, role), planes);
    const auto buffer = [](const Picture& picture) {
      return dynamic_cast<const gpu::Buffer*>(picture.block());
    };
    const auto lane = device()->make_lane();
    lane->submit({.uploads = {{{buffer(source), 0, PictureLayout(kFormat, planes).bytes}, buffer(target)}}});
    lane->wait();
    return lent;
  }

  int read_fetched(unsigned frame, int planes = 1) {
    VmafPicture reference = fetch(frame, Role::kReference, planes);
    VmafPicture distorted = fetch(frame, Role::kDistorted, planes);
    const int result = vmaf_read_pictures(context.get(), &reference, &distorted, frame);
    vmaf_picture_unref(&reference);
    vmaf_picture_unref(&distorted);
    return result;
  }

  // Checks the scores, and that they were computed on `backend`.
  void expect_run_on(const std::string& backend, bool fetched) {
    const ModelPointer model = load_model();
    ASSERT_EQ(vmaf_use_features_from_model(context.get(), model.get()), 0);
    testing::internal::CaptureStderr();
    for (unsigned frame = 0; frame < kFrames; ++frame) {
      EXPECT_EQ(fetched ? read_fetched(frame) : read_frame(context.get(), frame), 0);
    }
    EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr(" vif: " + backend));
    read_clip(context.get(), 0);
    EXPECT_EQ(scores_of(context.get(), model.get(), kFrames), expected_scores(kFrames));
  }

  ContextPointer context{nullptr, vmaf_close};
};

TEST_P(OnDevice, TheEnvironmentChoosesItUnlessTheMaskForbids) {
  const ScopedVariable variable("VMAF_BACKEND", GetParam() + ":0");
  open();
  expect_run_on(GetParam(), false);
  open(1);
  expect_run_on("cpu", false);
}

TEST_P(OnDevice, EveryKindOfPictureScoresAndCloseReleasesAll) {
  const ScopedVariable variable("VMAF_BACKEND", "");
  const long users = device().use_count();
  for (const auto kind :
       {DeviceSupply::Kind::kDevice, DeviceSupply::Kind::kHost, DeviceSupply::Kind::kPinned}) {
    attach(kind);
    expect_run_on(GetParam(), true);
    context.reset();
    EXPECT_EQ(device().use_count(), users);
  }
}

TEST_P(OnDevice, AForbiddenDeviceStillSuppliesPictures) {
  attach(DeviceSupply::Kind::kDevice, 1);
  expect_run_on("cpu", true);
  const ScopedVariable variable("VMAF_BACKEND", "cpu");
  attach(DeviceSupply::Kind::kDevice);
  expect_run_on("cpu", true);
}

TEST_P(OnDevice, ChromaThatWasNotCopiedIsNoticed) {
  const ContextPointer on_host = open_context();
  attach(DeviceSupply::Kind::kDevice);
  for (VmafContext* each : {on_host.get(), context.get()})
    ASSERT_EQ(vmaf_use_feature(each, "psnr", nullptr), 0);
  for (unsigned frame = 0; frame < kFrames; ++frame) {
    EXPECT_REFUSED(read_fetched(frame, 1), "only luma was copied");
    EXPECT_EQ(read_fetched(frame, 3), 0);
    EXPECT_EQ(read_frame(on_host.get(), frame), 0);
    double expected = 0;
    double score = 0;
    EXPECT_EQ(vmaf_feature_score_at_index(on_host.get(), "psnr_cr", &expected, frame), 0);
    EXPECT_EQ(vmaf_feature_score_at_index(context.get(), "psnr_cr", &score, frame), 0);
    EXPECT_EQ(score, expected);
  }

  attach(DeviceSupply::Kind::kDevice);
  ASSERT_EQ(vmaf_use_feature(context.get(), "psnr", dictionary_of({{"enable_chroma", "false"}})), 0);
  EXPECT_EQ(read_fetched(0, 1), 0);
}

TEST_P(OnDevice, APairMustBeOfOneKind) {
  attach(DeviceSupply::Kind::kDevice);
  VmafPicture reference = fetch(0, Role::kReference, 1);
  VmafPicture distorted = make_picture(0, Role::kDistorted);
  EXPECT_REFUSED(vmaf_read_pictures(context.get(), &reference, &distorted, 0),
                 "only one picture of the pair");
  EXPECT_EQ(vmaf_picture_unref(&reference), 0);
  EXPECT_EQ(vmaf_picture_unref(&distorted), 0);
}

LOCKSTEP_TEST_ON_DEVICES(OnDevice);

}  // namespace
}  // namespace lockstep::test
