#include <gmock/gmock.h>

#include <atomic>
#include <stdexcept>
#include <thread>

#include "video/pair/cuts.h"
#include "video/pair/segment_reader.h"

namespace lockstep::video {
namespace {

using testing::ElementsAre;

EntryPoints every(uint64_t period, uint64_t frames, Side side, FramePair first = {}) {
  EntryPoints video{
      .map = FrameMap::in_order(first), .side = side, .frames = frames, .exact = std::vector<uint64_t>()};
  for (uint64_t frame = 0; frame < frames; frame += period) video.exact->push_back(frame);
  return video;
}

std::vector<uint64_t> cuts_of(const EntryPoints& reference, const EntryPoints& distorted,
                              uint64_t lead_in = 1) {
  return find_cuts(std::array{reference, distorted}, {.lead_in = lead_in, .sessions = 4});
}

TEST(Cuts, StartTheLeadInAtAnEntry) {
  std::vector<uint64_t> cuts =
      cuts_of(every(48, 9600, Side::kReference), every(48, 9600, Side::kDistorted), 2);
  EXPECT_EQ(cuts.back(), 9600);
  cuts.pop_back();
  ASSERT_GT(cuts.size(), 16);
  EXPECT_EQ(cuts.front(), 530);
  EXPECT_EQ(cuts.back(), 9554);
  for (const uint64_t cut : cuts) EXPECT_EQ(cut % 48, 2);
}

TEST(Cuts, WasteLittleWhereTheEntriesDiffer) {
  const FramePair shifted{0, 125};
  const std::vector<uint64_t> cuts =
      cuts_of(every(250, 10000, Side::kReference, shifted), every(250, 10125, Side::kDistorted, shifted));
  ASSERT_GT(cuts.size(), 10);
  // Half the frames of one video's GOP are decoded in vain, which is a quarter of a GOP's pairs.
  for (size_t i = 1; i + 1 < cuts.size(); ++i) EXPECT_GE(cuts[i] - cuts[i - 1], 8 * 250 / 4);
}

TEST(Cuts, AreNoneInOneGop) {
  EXPECT_THAT(cuts_of(every(48, 5000, Side::kReference), every(5000, 5000, Side::kDistorted)),
              ElementsAre(5000));
}

TEST(Cuts, EndWithTheReferenceOrTheLastRendition) {
  const EntryPoints brief = every(10, 300, Side::kDistorted);
  EXPECT_EQ(cuts_of(every(10, 1000, Side::kReference), brief).back(), 300);
  EXPECT_EQ(cuts_of(every(10, 200, Side::kReference), brief).back(), 200);
  EXPECT_EQ(
      find_cuts(std::array{every(10, 1000, Side::kReference), brief, every(10, 700, Side::kDistorted)}, {})
          .back(),
      700);
}

constexpr uint64_t kPairs = 1000;

// The session fails when it reaches the given pair.
void work(SegmentQueue& queue, size_t session, uint64_t bad_pair) {
  while (SegmentQueue::Segment* segment = queue.claim(session)) {
    uint64_t index = segment->first;
    for (; index < kPairs && index != bad_pair && queue.may_read(*segment, index); ++index)
      queue.add(*segment, {.index = index, .session = session});
    const bool fails = index == bad_pair;
    queue.close(session, *segment, fails ? std::make_exception_ptr(std::range_error("bad")) : nullptr);
    if (fails) return;
  }
}

// Returns how many pairs came, all in order.
uint64_t consume(size_t most_records, uint64_t bad_pair) {
  SegmentQueue queue(0, 3, most_records);
  std::vector<std::jthread> sessions;
  sessions.reserve(3);
  for (size_t i = 0; i < 3; ++i) sessions.emplace_back(work, std::ref(queue), i, bad_pair);
  std::vector<uint64_t> cuts;
  for (uint64_t cut = 20; cut <= kPairs; cut += 20) cuts.push_back(cut);
  queue.set_cuts(cuts);
  uint64_t count = 0;
  try {
    for (; const std::optional<PairRecord> record = queue.take(); ++count) EXPECT_EQ(record->index, count);
    EXPECT_GT(bad_pair, kPairs);
  } catch (const std::range_error&) {
    EXPECT_LT(bad_pair, kPairs);
  }
  queue.stop();
  return count;
}

TEST(SegmentQueue, GivesPairsInOrderWithinAnyBound) {
  for (const size_t most_records : {0, 1, 30, 10000}) EXPECT_EQ(consume(most_records, UINT64_MAX), kPairs);
}

TEST(SegmentQueue, GivesAFailureInItsTurn) { EXPECT_EQ(consume(10000, 555), 555); }

// Each frame is filled with its own number. Memory runs out while more than two sources are being read.
class ScarceSource final : public Source {
 public:
  explicit ScarceSource(std::atomic<int>& started) : started_(started) {}
  ~ScarceSource() override { started_ -= is_started_ ? 1 : 0; }
  ScarceSource(const ScarceSource&) = delete;
  ScarceSource& operator=(const ScarceSource&) = delete;

  const SourceInfo& info() const override { return info_; }
  void start(const Destination& /*destination*/) override {
    is_started_ = true;
    ++started_;
  }

  std::optional<Frame> next(const WarningSink& /*report*/) override {
    if (started_ > 2) throw Error(std::errc::not_enough_memory, "out of memory");
    if (next_ == kFrames) return std::nullopt;
    const Picture picture = pool_.take();
    for (int y = 0; y < kSide; ++y) std::fill_n(picture.plane(0).row<uint8_t>(y), kSide, next_);
    ++next_;
    return Frame{.picture = picture};
  }

  uint64_t skip(uint64_t count, const WarningSink& /*report*/) override {
    count = std::min(count, kFrames - next_);
    next_ += count;
    return count;
  }

  static constexpr uint64_t kFrames = 250;

 private:
  static constexpr int kSide = 32;
  std::atomic<int>& started_;
  bool is_started_ = false;
  SourceInfo info_{.format = {kSide, kSide, 8, Chroma::k400}, .seekable = true, .most_frames = kFrames};
  PicturePool pool_{info_.format, 1};
  uint64_t next_ = 0;
};

TEST(Sessions, BecomeFewerWhenMemoryRunsOut) {
  std::atomic<int> started = 0;
  const auto open = [&] { return std::make_unique<ScarceSource>(started); };
  const Video video(open(), open);
  const InputSettings settings;
  const std::unique_ptr<Source> thumbnails =
      read_thumbnails_in_segments({settings, 4, 1}, video, {.format = video.info().format}, {.sessions = 16});
  for (uint64_t frame = 0; frame < ScarceSource::kFrames; ++frame)
    ASSERT_EQ(thumbnails->next(ignore_warning).value().thumbnail.front(), frame);
  EXPECT_FALSE(thumbnails->next(ignore_warning));
}

}  // namespace
}  // namespace lockstep::video
