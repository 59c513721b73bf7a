// For a model with a conversion_target: frames are converted on the CPU, several at a time, and then go to
// the plan's units in order.
#include <algorithm>
#include <deque>
#include <future>
#include <vector>

#include "core/arithmetic.h"
#include "core/thread_pool.h"
#include "engine/executor.h"
#include "gpu/transfer.h"
#include "hdr/conversion.h"

namespace lockstep {
namespace {

class ConvertingExecutor final : public Executor {
 public:
  ConvertingExecutor(const Plan::Steps& steps, std::vector<std::unique_ptr<Executor>> units, unsigned threads)
      : conversion_(*steps.conversion),
        units_(std::move(units)),
        pictures_(steps.sources.front(), steps.planes),
        ahead_(divide_up<size_t>(threads, steps.sources.size())),
        workers_(threads) {
    for (size_t video = 0; video < steps.sources.size(); ++video) downloaders_.emplace_back(steps.planes);
  }

  size_t depth() const override {
    size_t deepest = 0;
    for (const auto& unit : units_) deepest = std::max(deepest, unit->depth());
    return deepest + ahead_;
  }

  const PicturePool& pictures() const override { return pictures_; }

  void start(uint32_t index, const Picture& reference, std::span<const Picture> distorted,
             std::byte* sums) override {
    Frame& frame = converting_.emplace_back(Frame{index, sums, {reference}});
    frame.pictures.insert(frame.pictures.end(), distorted.begin(), distorted.end());
    for (size_t video = 0; video < frame.pictures.size(); ++video) {
      Picture& picture = frame.pictures[video];
      picture = downloaders_[video].on_host(picture);
      frame.tasks.push_back(workers_.run([this, &picture, video](unsigned /*worker*/) {
        picture = conversion_.converter(video).convert(picture, units_.front()->pictures());
      }));
    }
    if (converting_.size() > ahead_) hand_on_oldest();
  }

  void finish_oldest() override {
    if (handed_on_ == 0) hand_on_oldest();
    for (const auto& unit : units_) unit->finish_oldest();
    --handed_on_;
  }

 private:
  struct Frame {
    uint32_t index;
    std::byte* sums;
    // The reference comes first. Each picture is replaced by its conversion.
    std::vector<Picture> pictures;
    std::vector<std::future<void>> tasks;
  };

  void hand_on_oldest() {
    Frame& frame = converting_.front();
    for (std::future<void>& task : frame.tasks) task.get();
    for (const auto& unit : units_) {
      unit->start(frame.index, frame.pictures.front(), std::span(frame.pictures).subspan(1), frame.sums);
    }
    converting_.pop_front();
    ++handed_on_;
  }

  const Conversion& conversion_;
  std::vector<std::unique_ptr<Executor>> units_;
  PicturePool pictures_;
  // Converting this many frames at once keeps every worker busy.
  size_t ahead_;
  // Each video has its own downloader, since their formats may differ.
  std::deque<gpu::Downloader> downloaders_;
  std::deque<Frame> converting_;
  // Counts the frames that the units have started but not yet finished.
  size_t handed_on_ = 0;
  // The pool is declared last, so that its threads stop before anything they use is destroyed.
  ThreadPool workers_;
};

}  // namespace

std::unique_ptr<Executor> make_converting_executor(const Plan::Steps& steps,
                                                   std::vector<std::unique_ptr<Executor>> units,
                                                   const ScorerSettings& settings) {
  return std::make_unique<ConvertingExecutor>(steps, std::move(units),
                                              std::min(settings.threads, usable_cores()));
}

}  // namespace lockstep
