#include "gpu/fma_probe.h"

#include <algorithm>
#include <cmath>

#include "core/arithmetic.h"
#include "gpu/program.h"
#include "gpu/transfer.h"
#include "kernels/fma_probe.h"

namespace lockstep::gpu {

std::vector<FmaOperands> telling_operands() {
  std::vector<FmaOperands> operands;
  for (int i = 1; i <= kernels::fma_probe::kTrialsPerGroup; ++i) {
    const float a = 1 + 0.0137F * static_cast<float>(i);
    const float b = 1 / (a + 2);
    operands.push_back({a, b, -(a * b)});
  }
  return operands;
}

bool rounds_once(Device& device, std::string_view variant, std::span<const FmaOperands> operands) {
  namespace probe = kernels::fma_probe;
  const size_t bytes = operands.size() * sizeof(float);
  const int count = static_cast<int>(operands.size());
  const auto given = upload(device, std::as_bytes(operands));
  const auto results = device.allocate(bytes, Memory::kDevice);
  const auto found = device.allocate(bytes, Memory::kPinned);
  Submission submission{.downloads = {{{results.get(), 0, bytes}, found.get()}}};
  Encoder(submission.dispatches, {})
      .dispatch(0, device.load(probe::kSet, variant), {divide_up(count, probe::kTrialsPerGroup)},
                probe::Params{given->address(), results->address(), count});
  const auto lane = device.make_lane();
  lane->submit(submission);
  lane->wait();
  return std::ranges::equal(Results(found->data()).read<float>({.bytes = bytes}), operands, {}, {},
                            [](const FmaOperands& each) { return std::fma(each[0], each[1], each[2]); });
}

}  // namespace lockstep::gpu
