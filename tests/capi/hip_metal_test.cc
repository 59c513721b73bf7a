// libvmaf_hip.h and libvmaf_metal.h: with a device, without one, and in a build without the back end.
#include "capi/client.h"
#include "libvmaf/libvmaf_hip.h"
#include "libvmaf/libvmaf_metal.h"
#include "support/devices.h"

namespace lockstep::test {
namespace {

template <class State, class Configuration>
struct Api {
  std::string backend;
  int (*available)();
  int (*list_devices)();
  int (*state_init)(State**, Configuration);
  int (*import_state)(VmafContext*, State*);
  void (*state_free)(State**);
};

template <class State, class Configuration>
void expect_scores_or_the_reason(const Api<State, Configuration>& api) {
  const ContextPointer context = open_context();
  State* state = nullptr;
  api.state_free(nullptr);
  api.state_free(&state);
  if (api.available() == 0) {
    const std::string reason = "no " + api.backend + " back end; install";
    EXPECT_EQ(std::ranges::count(built_backends(), api.backend), 0);
    EXPECT_REFUSED(api.list_devices(), reason, ENOSYS);
    EXPECT_REFUSED(api.state_init(&state, {-1, 0}), reason, ENOSYS);
    EXPECT_REFUSED(api.import_state(context.get(), state), reason, ENOSYS);
    GTEST_SKIP() << "this build has no " << api.backend;
  }
  EXPECT_REFUSED(api.state_init(&state, {-1, 4}), "flags must be 0");
  EXPECT_REFUSED(api.import_state(context.get(), state), "the state is NULL");
  const int devices = api.list_devices();
  if (devices == 0) {
    EXPECT_REFUSED(api.state_init(&state, {-1, 0}), api.backend + ": ", ENODEV);
    GTEST_SKIP() << "there is no " << api.backend << " device";
  }
  EXPECT_REFUSED(api.state_init(&state, {devices, 0}), "there is no device");
  ASSERT_EQ(api.state_init(&state, {-1, 0}), 0);
  EXPECT_EQ(api.import_state(context.get(), state), 0);
  api.state_free(&state);
  EXPECT_EQ(state, nullptr);
  const ModelPointer model = load_model();
  ASSERT_EQ(vmaf_use_features_from_model(context.get(), model.get()), 0);
  read_clip(context.get(), 3);
  EXPECT_EQ(scores_of(context.get(), model.get(), 3), expected_scores(3));
}

TEST(Hip, ScoresOrSaysWhyNot) {
  expect_scores_or_the_reason(Api<VmafHipState, VmafHipConfiguration>{
      "hip", vmaf_hip_available, vmaf_hip_list_devices, vmaf_hip_state_init, vmaf_hip_import_state,
      vmaf_hip_state_free});
}

TEST(Metal, ScoresOrSaysWhyNot) {
  expect_scores_or_the_reason(Api<VmafMetalState, VmafMetalConfiguration>{
      "metal", vmaf_metal_available, vmaf_metal_list_devices, vmaf_metal_state_init, vmaf_metal_import_state,
      vmaf_metal_state_free});
}

TEST(Metal, SurfacesNeedTheBackEndAndAState) {
  const int code = vmaf_metal_available() == 1 ? EINVAL : ENOSYS;
  const std::string reason = code == EINVAL ? "state" : "no metal back end";
  const ContextPointer context = open_context();
  EXPECT_REFUSED(vmaf_metal_picture_import(nullptr, 0, 0, kWidth, kHeight, 8, 1, 0), reason, code);
  EXPECT_REFUSED(vmaf_metal_wait_compute(nullptr), reason, code);
  EXPECT_REFUSED(vmaf_metal_read_imported_pictures(context.get(), 0), reason, code);
  EXPECT_REFUSED(vmaf_metal_state_init_external(nullptr, {}), "the state's address is NULL");
}

}  // namespace
}  // namespace lockstep::test
