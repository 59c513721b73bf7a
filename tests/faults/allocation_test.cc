// Runs out of memory at each allocation of a client's run in turn. The sanitizers' builds find any leak.
#include <array>

#include "capi/client.h"
#include "faults/failing_new.h"

namespace lockstep::test {
namespace {

constexpr unsigned kFrames = 2;
// The pictures are tiny because there are thousands of runs.
constexpr unsigned kSide = 18;
using Scores = std::array<double, kFrames>;

int read_pair(VmafContext* context, unsigned frame) {
  std::array<VmafPicture, 2> pair{};
  int result = 0;
  for (const Role role : {Role::kReference, Role::kDistorted}) {
    VmafPicture& picture = pair.at(static_cast<size_t>(role));
    if (result == 0) result = vmaf_picture_alloc(&picture, VMAF_PIX_FMT_YUV400P, 8, kSide, kSide);
    if (result == 0) paint(picture, frame, role);
  }
  if (result == 0) result = vmaf_read_pictures(context, pair.data(), &pair[1], frame);
  for (VmafPicture& picture : pair) {
    if (picture.data[0] != nullptr) vmaf_picture_unref(&picture);
  }
  return result;
}

// Returns the first error. The function allocates nothing itself, so every failure is the library's.
int run_client(VmafModel* model, unsigned threads, const char* log, Scores& scores) {
  VmafContext* context = nullptr;
  int result = vmaf_init(&context, {VMAF_LOG_LEVEL_NONE, threads});
  if (result != 0) return result;
  result = vmaf_use_features_from_model(context, model);
  for (unsigned frame = 0; frame < kFrames && result == 0; ++frame) result = read_pair(context, frame);
  if (result == 0) result = vmaf_read_pictures(context, nullptr, nullptr, 0);
  for (unsigned frame = 0; frame < kFrames && result == 0; ++frame) {
    result = vmaf_score_at_index(context, model, &scores.at(frame), frame);
  }
  if (result == 0) result = vmaf_write_output(context, log, VMAF_OUTPUT_FORMAT_CSV);
  const int closed = vmaf_close(context);
  return result != 0 ? result : closed;
}

using OutOfMemory = testing::TestWithParam<std::tuple<unsigned, FailingNew::Failures>>;
INSTANTIATE_TEST_SUITE_P(ByThreads, OutOfMemory,
                         testing::Combine(testing::Values(0, 2),
                                          testing::Values(FailingNew::Failures::kOne,
                                                          FailingNew::Failures::kAll)));

TEST_P(OutOfMemory, GivesEnomemOrTheRightScores) {
  const auto [threads, failures] = GetParam();
  const ModelPointer model = load_model();
  const ScratchFolder folder;
  const std::string log = folder.path("log.csv");
  Scores scores{};
  ASSERT_EQ(run_client(model.get(), threads, log.c_str(), scores), 0);
  const Scores expected = scores;
  const std::string whole_log = folder.read("log.csv");

  int64_t good = 0;
  for (bool failed = true; failed; ++good) {
    int result = 0;
    scores = {};
    {
      const FailingNew failing(good, failures);
      result = run_client(model.get(), threads, log.c_str(), scores);
      failed = FailingNew::has_failed();
    }
    ASSERT_THAT(folder.read("log.csv"), testing::AnyOf(whole_log, result != 0 ? "" : whole_log));
    if (failed && result == -ENOMEM) continue;
    ASSERT_EQ(result, 0) << "after " << good << " allocations";
    ASSERT_EQ(scores, expected) << "after " << good << " allocations";
  }
  EXPECT_GT(good, 100);
}

}  // namespace
}  // namespace lockstep::test
