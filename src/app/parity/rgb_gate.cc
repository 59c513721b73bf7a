#include "app/parity/rgb_gate.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <random>
#include <vector>

#include "app/parity/scaler_gate.h"
#include "gpu/transfer.h"
#include "scale/rgb.h"

namespace lockstep::parity {
namespace {

constexpr int kWidth = 139;
constexpr int kHeight = 21;

struct Trial {
  int type;
  int rgb_depth;
  int depth;
  bool interleaved;  // An interleaved frame is also stored upside down, to try a negative pitch.
  std::optional<scale::RgbMatrix> matrix;
};

// Most values lie in or near the range, and a few have any bits at all.
uint64_t random_sample(const Trial& trial, std::mt19937_64& random) {
  constexpr int kSamplesPerOutlier = 16;
  constexpr uint64_t kHalfFloatBelowOne = 0xBBFF;  // The mask clears two bits of the exponent.
  if (random() % kSamplesPerOutlier == 0) return random();
  const double value = std::uniform_real_distribution(-1.1, 1.1)(random);
  const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
  switch (trial.type) {
    case scale::kFloat16: return random() & kHalfFloatBelowOne;
    case scale::kBfloat16: return bits >> 16;
    case scale::kFloat32: return bits;
    case scale::kFloat64: return std::bit_cast<uint64_t>(value);
    default: return random() >> (64 - trial.rgb_depth);
  }
}

std::vector<std::byte> random_frame(const Trial& trial) {
  std::mt19937_64 random(trial.type + trial.depth);
  const size_t bytes = scale::bytes_of_sample(trial.type);
  std::vector<std::byte> frame(bytes * 3 * kWidth * kHeight);
  for (size_t offset = 0; offset < frame.size(); offset += bytes) {
    const uint64_t sample = random_sample(trial, random);
    std::memcpy(&frame[offset], &sample, bytes);
  }
  return frame;
}

scale::RgbSamples samples_at(const std::byte* first, const Trial& trial) {
  const int bytes = scale::bytes_of_sample(trial.type);
  const int step = trial.interleaved ? 3 * bytes : bytes;
  const int pitch = step * kWidth;
  const ptrdiff_t apart = trial.interleaved ? bytes : pitch * kHeight;
  if (trial.interleaved) first += ptrdiff_t{pitch} * (kHeight - 1);
  const bool floats = trial.type >= scale::kFloat16;
  return {{first, first + apart, first + 2 * apart},
          trial.interleaved ? -pitch : pitch,
          step,
          trial.type,
          scale::quantiser_for(floats ? -1 : 0, floats ? 1 : (1 << trial.rgb_depth) - 1, trial.rgb_depth)};
}

std::pair<Picture, scale::RgbCensus> convert_on(const Unit& unit, const Trial& trial,
                                                std::span<const std::byte> frame) {
  const Format format{kWidth, kHeight, trial.depth, Chroma::k444};
  if (!unit.device) {
    const Picture result = PicturePool(format, 3).take();
    return {result, scale::convert_rgb(samples_at(frame.data(), trial), trial.matrix, result, unit.target)};
  }
  const std::unique_ptr<gpu::Buffer> resident = gpu::upload(*unit.device, frame);
  const Picture result = gpu::picture_pool(unit.device, gpu::Memory::kDevice, format, 3).take();
  scale::GpuRgbConverter converter(*unit.device, trial.matrix);
  gpu::Submission submission;
  converter.encode(samples_at(resident->data(), trial), result, submission);
  const std::unique_ptr<gpu::Lane> lane = unit.device->make_lane();
  lane->submit(submission);
  lane->wait();
  return {gpu::Downloader(3).on_host(result), converter.census()};
}

std::vector<Trial> all_trials() {
  std::vector<Trial> trials;
  for (int type = scale::kUint8; type <= scale::kFloat64; ++type) {
    const int deep = type == scale::kUint8 ? 8 : 16;
    const int middle = type == scale::kUint8 ? 8 : 10;
    trials.push_back({type, 8, 8, /*interleaved=*/false, scale::rgb_matrix("bt709")});
    trials.push_back({type, middle, 14, /*interleaved=*/true, scale::rgb_matrix("bt601")});
    trials.push_back({type, deep, 16, /*interleaved=*/true, scale::rgb_matrix("bt2020")});
    trials.push_back({type, middle, middle, /*interleaved=*/false, std::nullopt});
  }
  return trials;
}

}  // namespace

void run_rgb_gate(std::span<const Unit> units, const std::function<void(const Check&)>& report) {
  for (const Unit& unit : units) {
    Check check{std::string(kScaler), "rgb", unit.name()};
    for (const Trial& trial : all_trials()) {
      const std::vector<std::byte> frame = random_frame(trial);
      const auto [expected, expected_census] = convert_on({}, trial, frame);
      const auto [found, census] = convert_on(unit, trial, frame);
      const int difference = largest_difference(expected, found);
      ++check.compared;
      check.worst = std::max<double>(check.worst, difference);
      if (difference > 0 || std::memcmp(&census, &expected_census, sizeof census) != 0) {
        check.problem = fmt::format("the {} differ for samples of type {} and {} bits",
                                    difference > 0 ? "pictures" : "counts", trial.type, trial.rgb_depth);
      }
    }
    report(check);
  }
}

}  // namespace lockstep::parity
