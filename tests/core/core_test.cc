#include <gmock/gmock.h>

#include "core/borders.h"
#include "core/fail.h"
#include "core/thread_pool.h"
#include "core/usage_error.h"
#include "lockstep/error.h"
#include "lockstep/picture.h"
#include "lockstep/score_table.h"
#include "simd/target.h"

namespace lockstep {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Borders, MirrorRepeatsNoEdgeAndFoldTheFarOne) {
  EXPECT_EQ(mirror(-2, 10), 2);
  EXPECT_EQ(mirror(9, 10), 9);
  EXPECT_EQ(mirror(10, 10), 8);
  EXPECT_EQ(fold(-1, 10), 1);
  EXPECT_EQ(fold(10, 10), 9);
  EXPECT_EQ(fold(11, 10), 8);
}

TEST(Messages, GoOnAfterAQuotedNul) {
  constexpr std::string_view kWord("a\0\0z", 4);
  EXPECT_THAT([&] { fail("{} is unknown", kWord); }, ThrowsMessage<Error>(R"(a\x00\x00z is unknown)"));
  EXPECT_THAT([&] { fail_usage("{} is unknown", kWord); },
              ThrowsMessage<UsageError>(R"(a\x00\x00z is unknown)"));
}

TEST(Format, LimitsAreNamed) {
  EXPECT_THAT([] { (Format{0, 4}).check(); }, ThrowsMessage<Error>(HasSubstr("32768")));
  EXPECT_THAT([] { (Format{32768, 8193}).check(); }, ThrowsMessage<Error>(HasSubstr("268435456")));
  EXPECT_THAT([] { (Format{4, 4, 17}).check(); }, ThrowsMessage<Error>(HasSubstr("8 to 16")));
  EXPECT_EQ((Format{5, 7}).plane_width(1), 2);
  EXPECT_EQ((Format{5, 7, 8, Chroma::k422}).plane_height(2), 7);
}

TEST(PicturePool, RecyclesAndMayDieFirst) {
  Picture survivor;
  {
    const PicturePool pool({33, 4, 10}, 3);
    const std::byte* first = pool.take().plane(0).data;
    survivor = pool.take();
    EXPECT_EQ(survivor.plane(0).data, first);
    EXPECT_NE(pool.take().plane(0).data, first);
  }
  EXPECT_EQ(survivor.plane(0).pitch, 128);
  survivor.plane(2).row<uint16_t>(1)[15] = 7;
}

TEST(Column, HoldsAnyIndex) {
  Column column("a", "a");
  column.set(3, 1.5);
  column.set(UINT32_MAX, 2.5);
  EXPECT_EQ(column.get(3), 1.5);
  EXPECT_EQ(column.get(4), std::nullopt);
  EXPECT_EQ(column.next(0), 3U);
  EXPECT_EQ(column.next(4), UINT32_MAX);
  EXPECT_EQ(column.next(uint64_t{1} << 32), std::nullopt);
}

TEST(ThreadPool, ReleasesCapturesBeforeTheFutureAndCarriesErrors) {
  for (const unsigned workers : {0, 2}) {
    ThreadPool pool(workers);
    const auto held = std::make_shared<int>();
    std::future<void> done =
        pool.run([held](unsigned /*worker*/) { throw Error(std::errc::io_error, "broken"); });
    done.wait();
    EXPECT_EQ(held.use_count(), 1);
    EXPECT_THROW(done.get(), Error);
  }
}

TEST(SimdTarget, CpumaskBitsForbid) {
  EXPECT_EQ(simd::best_target(~uint64_t{0}), simd::Target::kPlain);
  EXPECT_EQ(simd::best_target(0), simd::available_targets().back());
  EXPECT_LE(simd::best_target(48), simd::Target::kAvx2);
  EXPECT_LE(simd::best_target(8), simd::Target::kSse4);
  for (const simd::Target target : simd::available_targets()) {
    EXPECT_EQ(simd::best_target(simd::cpumask_for(target)), target);
  }
}

}  // namespace
}  // namespace lockstep
