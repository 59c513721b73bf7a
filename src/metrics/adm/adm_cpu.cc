#include "core/fail.h"
#include "metrics/adm/adm.h"

namespace lockstep::adm {

std::unique_ptr<CpuKernel<Measure>> Measure::cpu(const Job<Measure>& job, simd::Target /*target*/) {
  struct Plain : CpuKernel<Measure> {
    Job<Measure> job;
    void run(const Picture& reference, std::span<const Picture> others, std::span<Sums> sums) override {
      for (size_t i = 0; i < job.slots(); ++i) {
        sums[i] = plain(job.shared, job.variants[i % job.variants.size()], reference,
                        others[i / job.variants.size()]);
      }
    }
  };
  auto kernel = std::make_unique<Plain>();
  kernel->job = job;
  return kernel;
}

std::unique_ptr<GpuProgram<Measure>> Measure::gpu(const Job<Measure>& /*job*/,
                                                  gpu::Resources& /*resources*/) {
  fail("adm has no GPU kernel");
}

}  // namespace lockstep::adm
