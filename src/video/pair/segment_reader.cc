#include "video/pair/segment_reader.h"

#include <algorithm>
#include <future>
#include <utility>

#include "core/fail.h"
#include "core/thread_pool.h"
#include "engine/steps.h"
#include "video/pair/cuts.h"
#include "video/read/checkpoint.h"
#include "video/read/messages.h"

namespace lockstep::video {
namespace {

struct Stopped : std::exception {};

size_t most_waiting_records(const SegmentWork& work) {
  constexpr size_t kMostBytes = size_t{128} << 20;
  const std::optional<Plan>& plan = work.sessions.front().plan;
  return kMostBytes / (work.inputs.size() * (sizeof(PairRecord::Part) + sizeof(ChromaThumbnails)) +
                       (plan ? plan->steps().sums_bytes : 0));
}

// This reads all of the video's packets. A video that cannot seek can only be entered at its start.
EntryPoints find_entries(const SegmentWork::Input& input) {
  const std::unique_ptr<Source> source = input.video->open_another();
  const SourceInfo& info = source->info();
  return {.map = input.map,
          .side = input.side,
          .frames = info.most_frames ? *info.most_frames : source->packet_times().size(),
          .exact = source->skips_by_seeking() ? source->entry_frames() : std::vector<uint64_t>(),
          .cost = static_cast<double>(info.format.width) * info.format.height};
}

class ThumbnailSource final : public Source {
 public:
  ThumbnailSource(SourceInfo info, SegmentWork work)
      : info_(std::move(info)), reader_(collecting_diagnostics(std::move(work))) {}

  const SourceInfo& info() const override { return info_; }
  void start(const Destination& /*destination*/) override {}

  std::optional<Frame> next(const WarningSink& report) override {
    const PairRecord::Part& part = read(report);
    if (part.progress.damage()) throw Error(*part.progress.damage());
    if (part.frame) ++position_;
    return part.frame;
  }

  uint64_t skip(uint64_t count, const WarningSink& report) override {
    position_ = count;
    const PairRecord::Part& part = read(report);
    if (part.progress.position() < count && part.progress.damage()) throw Error(*part.progress.damage());
    return std::min(count, part.progress.position());
  }

 private:
  SegmentWork collecting_diagnostics(SegmentWork work) {
    work.inputs.front().report = [this](const Diagnostic& diagnostic) { diagnostics_.push_back(diagnostic); };
    return work;
  }

  const PairRecord::Part& read(const WarningSink& report) {
    const PairRecord::Part& part = reader_.at(position_).parts.front();
    std::ranges::for_each(std::exchange(diagnostics_, {}), report);
    return part;
  }

  SourceInfo info_;
  uint64_t position_ = 0;
  std::vector<Diagnostic> diagnostics_;
  SegmentReader reader_;
};

}  // namespace

// Owns the threads of the sessions, and the threads that find the cuts while session 0 is already reading.
class SegmentReader::Run {
 public:
  Run(const SegmentWork& work, uint64_t first)
      : work_(work),
        queue_(first, work.sessions.size(), most_waiting_records(work)),
        threads_(work.sessions.size() + work.inputs.size() + 1) {}
  ~Run() { queue_.stop(); }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  // This is separate from the constructor so that the destructor stops the running threads if another cannot
  // start.
  void start(uint64_t first) {
    launch([this] { run_session(work_, 0, queue_); });
    entries_.resize(work_.inputs.size());
    for (size_t i = 0; i < entries_.size(); ++i)
      indexing_.push_back(launch([this, i] { entries_[i] = find_entries(work_.inputs[i]); }));
    launch([this, first] {
      try {
        for (std::future<void>& index : indexing_) index.get();
        queue_.set_cuts(
            find_cuts(entries_, {first, lead_in_of(work_.sessions.front().plan), work_.sessions.size()}));
      } catch (const Error&) {
        // Session 0 goes on alone, and meets that error where a single reader would.
        queue_.set_cuts({&first, 1});
      } catch (...) {
        queue_.fail(std::current_exception());
      }
    });
    for (size_t i = 1; i < work_.sessions.size(); ++i) launch([this, i] { run_session(work_, i, queue_); });
  }

  SegmentQueue& queue() { return queue_; }

 private:
  std::future<void> launch(std::function<void()> task) {
    return threads_.run([this, task = std::move(task)](unsigned /*worker*/) {
      const Checkpoint checkpoint([this] {
        if (queue_.stopping()) throw Stopped();
      });
      task();
    });
  }

  SegmentWork work_;
  SegmentQueue queue_;
  std::vector<EntryPoints> entries_;
  std::vector<std::future<void>> indexing_;
  // The pool is declared last, so that its threads stop before the other members are destroyed.
  ThreadPool threads_;
};

SegmentReader::SegmentReader(SegmentWork work) : work_(std::move(work)) {}

SegmentReader::~SegmentReader() = default;

PairRecord SegmentReader::take(uint64_t index) {
  while (true) {
    try {
      if (!run_) {
        run_ = std::make_unique<Run>(work_, index);
        run_->start(index);
      }
      std::optional<PairRecord> record = run_->queue().take();
      if (!record || record->index != index)
        fail("no session has read pair {}; give --sessions 1, and report this", index);
      return std::move(*record);
    } catch (const Error& error) {
      if (error.code() != std::errc::not_enough_memory || work_.sessions.size() == 1) throw;
    } catch (const std::bad_alloc&) {
      if (work_.sessions.size() == 1) throw;
    }
    // Memory ran out, so half as many sessions try again. A GPU may have less to spare than was estimated, or
    // lose some to another program.
    run_.reset();
    work_.sessions.resize(work_.sessions.size() / 2);
  }
}

const PairRecord& SegmentReader::at(uint64_t index) {
  if (latest_ && latest_->index == index) return *latest_;
  latest_ = take(index);
  for (size_t i = 0; i < work_.inputs.size(); ++i) {
    for (const Diagnostic& diagnostic : latest_->parts[i].diagnostics) {
      // Each session reports the first interlaced frame that it meets, but only one report is passed on.
      if (!is(diagnostic, kTurnsInterlaced) || turned_interlaced_.insert(i).second)
        work_.inputs[i].report(diagnostic);
    }
  }
  return *latest_;
}

void SegmentReader::follow(std::span<const FrameMap> maps) {
  for (size_t i = 0; i < maps.size(); ++i) {
    FrameMap& own = work_.inputs.at(i).map;
    // The reference borrows a rendition's map, so only the reference frames in that map matter.
    const bool still_valid = i == 0 ? maps[i].shares_reference(own) && maps[i].size() <= own.size()
                                    : maps[i].common_pairs(own) == maps[i].size();
    if (!still_valid) {
      run_.reset();
      latest_.reset();
    }
    own = maps[i];
  }
}

void SegmentReader::release_sessions() { run_.reset(); }

std::unique_ptr<Source> read_thumbnails_in_segments(const Pipeline& pipeline, const Video& video,
                                                    const Recipe& recipe, const Destination& destination) {
  return std::make_unique<ThumbnailSource>(
      converted(video.info(), recipe),
      SegmentWork{.pipeline = pipeline,
                  .inputs = {{.video = &video,
                              .recipe = recipe,
                              .map = FrameMap::in_order({}),
                              .sparse_chroma_from = destination.sparse_chroma_from}},
                  .sessions = std::vector(destination.sessions, SessionPlan{destination}),
                  .keeps_pictures = [](uint64_t /*index*/) { return false; }});
}

}  // namespace lockstep::video
