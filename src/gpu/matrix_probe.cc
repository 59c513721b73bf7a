#include "gpu/matrix_probe.h"

#include <array>
#include <cstring>

#include "gpu/program.h"
#include "gpu/transfer.h"
#include "kernels/matrix_probe.h"

namespace lockstep::gpu {
namespace {

using namespace kernels::matrix_probe;

using Operands = std::array<std::array<uint32_t, kOperandWords>, kProbeThreads>;
using Sums = std::array<std::array<uint32_t, 4>, kProbeThreads>;

Operands scrambled_operands() {
  Operands operands;
  uint64_t state = 1;
  for (auto& words : operands) {
    for (uint32_t& word : words) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      word = static_cast<uint32_t>(state >> 32);
    }
  }
  return operands;
}

Sums stated_sums(const Operands& operands) {
  Sums sums;
  for (int thread = 0; thread < kProbeThreads; ++thread) {
    const auto element = [&](int line, int k, int word) {
      return operands[thread / 32 * 32 + 4 * line + k / 4 % 4][word] >> 8 * (k % 4) & 0xFFU;
    };
    for (int w = 0; w < 4; ++w) {
      sums[thread][w] = operands[thread][kStartWord + w];
      for (int k = 0; k < 32; ++k) {
        sums[thread][w] += element(thread / 4 % 8, k, kLeftWord + k / 16 * 2 + w / 2) *
                           element(thread % 4 * 2 + w % 2, k, kRightWord + k / 16);
      }
    }
  }
  return sums;
}

}  // namespace

bool matrix_units_agree(Device& device) {
  const Operands operands = scrambled_operands();
  const auto given = upload(device, std::as_bytes(std::span(operands)));
  const auto sums = device.allocate(sizeof(Sums), Memory::kDevice);
  const auto found = device.allocate(sizeof(Sums), Memory::kPinned);
  Submission submission{.downloads = {{{sums.get(), 0, sizeof(Sums)}, found.get()}}};
  Encoder(submission.dispatches, {})
      .dispatch(0, device.load(kSet, "MATRIX=1"), {}, Params{given->address(), sums->address()});
  const auto lane = device.make_lane();
  lane->submit(submission);
  lane->wait();
  return std::memcmp(found->data(), stated_sums(operands).data(), sizeof(Sums)) == 0;
}

}  // namespace lockstep::gpu
