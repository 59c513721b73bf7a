// A task is one pass over one whole frame: bands would repeat their margins, and frames give enough
// parallelism.
#include <deque>
#include <future>
#include <vector>

#include "core/thread_pool.h"
#include "engine/executor.h"
#include "engine/unit_work.h"
#include "gpu/transfer.h"

namespace lockstep {
namespace {

class CpuExecutor final : public Executor {
 public:
  CpuExecutor(const Plan::Steps& steps, unsigned threads)
      : steps_(steps),
        work_(steps, nullptr),
        threads_(threads),
        pictures_(steps.format, steps.planes),
        downloader_(work_.planes()),
        kernels_(std::max(1U, threads), std::vector<Pass::CpuRun>(work_.measurements().size())),
        workers_(threads) {}

  // One more frame is in flight than there are workers, so that no worker idles while the oldest frame is
  // finished.
  size_t depth() const override { return threads_ == 0 ? 0 : threads_ + 1; }
  const PicturePool& pictures() const override { return pictures_; }

  void start(uint32_t index, const Picture& reference, std::span<const Picture> distorted,
             std::byte* sums) override {
    std::vector<std::future<void>>& tasks = frames_.emplace_back();
    if (!work_.reads_reference(index)) return;
    const Picture host_reference = downloader_.on_host(reference);
    std::vector<Picture> host_distorted;
    if (work_.reads_distorted(index)) {
      for (const Picture& picture : distorted) host_distorted.push_back(downloader_.on_host(picture));
    }

    for (size_t i = 0; i < work_.measurements().size(); ++i) {
      const UnitWork::Measurement& measurement = *work_.measurements()[i];
      if (sums == nullptr || !steps_.runs(measurement, index)) continue;
      std::vector<Picture> others = work_.others_of(measurement, index, host_reference, host_distorted);
      tasks.push_back(workers_.run(
          [this, i, &measurement, host_reference, others = std::move(others), sums](unsigned worker) {
            Pass::CpuRun& kernel = kernels_[worker][i];
            if (!kernel) kernel = measurement.pass->on_cpu(steps_.target);
            kernel(host_reference, others, sums + measurement.offset);
          }));
    }
    work_.remember(host_reference, host_distorted);
  }

  void finish_oldest() override {
    for (std::future<void>& task : frames_.front()) task.get();
    frames_.pop_front();
  }

 private:
  const Plan::Steps& steps_;
  UnitWork work_;
  unsigned threads_;
  PicturePool pictures_;
  gpu::Downloader downloader_;
  // The first index is the worker, and the second the measurement.
  std::vector<std::vector<Pass::CpuRun>> kernels_;
  std::deque<std::vector<std::future<void>>> frames_;
  // The pool is declared last, so that its threads stop before anything they use is destroyed.
  ThreadPool workers_;
};

}  // namespace

std::unique_ptr<Executor> make_cpu_executor(const Plan::Steps& steps, const ScorerSettings& settings) {
  // Threads beyond the cores only cost memory; a few are allowed so that tests can interleave them.
  // Counting the cores reads several files, which would show in the time of a small job.
  constexpr unsigned kAlwaysAllowed = 8;
  const unsigned most =
      settings.threads > kAlwaysAllowed ? std::max(kAlwaysAllowed, 2 * usable_cores()) : kAlwaysAllowed;
  return std::make_unique<CpuExecutor>(steps, std::min(settings.threads, most));
}

}  // namespace lockstep
