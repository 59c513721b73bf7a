#include "app/parity/scaler_gate.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "app/parity/rgb_gate.h"
#include "core/arithmetic.h"
#include "core/grid.h"
#include "gpu/transfer.h"

namespace lockstep::parity {
namespace {

using scale::Change;
using scale::Filter;
using enum Chroma;

struct Sizes {
  int from_width;
  int from_height;
  int width;
  int height;
};
using Depths = std::pair<int, int>;
using Chromas = std::pair<Chroma, Chroma>;

Change change_of(const Sizes& sizes, Depths depths, Chromas chromas, Filter filter = Filter::kBicubic) {
  return {{sizes.from_width, sizes.from_height, depths.first, chromas.first},
          {sizes.width, sizes.height, depths.second, chromas.second},
          filter};
}

std::string topic_of(const Change& change) {
  if (change.from_full_range != change.to_full_range) return "range";
  if (!change.resamples()) return "depth";
  return std::array{"bicubic", "bilinear", "lanczos"}.at(static_cast<size_t>(change.filter));
}

}  // namespace

std::vector<Change> changes_of_size() {
  constexpr auto kSizes = std::to_array<Sizes>({{640, 360, 1920, 1080},  {960, 540, 1920, 1080},
                                                {1280, 720, 1920, 1080}, {854, 480, 1920, 1080},
                                                {416, 234, 1920, 1080},  {1440, 1080, 1920, 1080},
                                                {720, 480, 854, 480},    {720, 576, 1024, 576},
                                                {1920, 800, 1920, 1080}, {1920, 1080, 3840, 2160},
                                                {1920, 1080, 1280, 720}, {1920, 1080, 640, 360},
                                                {1920, 1080, 214, 121},  {1920, 1080, 96, 54},
                                                {360, 640, 1080, 1920},  {353, 289, 641, 361},
                                                {641, 361, 353, 289},    {333, 500, 500, 333},
                                                {640, 360, 641, 359},    {8000, 18, 8001, 36},
                                                {17, 17, 255, 97},       {7, 5, 40, 33}});
  constexpr auto kDepths = std::to_array<Depths>({{8, 8},
                                                  {8, 10},
                                                  {10, 10},
                                                  {10, 12},
                                                  {10, 16},
                                                  {8, 16},
                                                  {12, 12},
                                                  {16, 16},
                                                  {10, 8},
                                                  {8, 12},
                                                  {9, 14}});
  constexpr auto kChromas = std::to_array<Chromas>({{k420, k420},
                                                    {k420, k422},
                                                    {k420, k444},
                                                    {k422, k422},
                                                    {k422, k444},
                                                    {k444, k444},
                                                    {k444, k420},
                                                    {k400, k400},
                                                    {k422, k420}});
  const auto usual_depths = std::span(kDepths).first(2);
  std::vector<Change> changes;
  for (size_t turn = 0; const Sizes& sizes : kSizes) {
    for (const Depths& depths : usual_depths) changes.push_back(change_of(sizes, depths, {k420, k420}));
    for (const Filter filter : {Filter::kBicubic, turn % 4 == 0 ? Filter::kLanczos : Filter::kBilinear}) {
      changes.push_back(
          change_of(sizes, kDepths.at(turn % kDepths.size()), kChromas.at(turn % kChromas.size()), filter));
      ++turn;
    }
  }
  for (const Chromas& chromas : {Chromas(k420, k422), {k420, k444}, {k422, k444}}) {
    for (const Depths& depths : usual_depths)
      changes.push_back(change_of({641, 361, 641, 361}, depths, chromas));
  }
  return changes;
}

std::vector<Change> other_changes() {
  std::vector<Change> changes;
  for (const Depths& depths : {Depths(8, 8), {8, 10}, {10, 10}, {10, 16}, {16, 16}}) {
    for (const bool full : {false, true}) {
      for (const Sizes& sizes : {Sizes{131, 67, 131, 67}, {131, 67, 200, 90}}) {
        Change& change = changes.emplace_back(change_of(sizes, depths, {k420, k420}, Filter::kLanczos));
        change.from_full_range = full;
        change.to_full_range = !full;
      }
      changes.emplace_back(change_of({131, 67, 131, 67}, depths, {k420, k420})).repeat_top_bits = full;
    }
    changes.push_back(change_of({131, 67, 131, 67}, depths, {k400, k420}));
    changes.push_back(change_of({131, 67, 200, 90}, depths, {k400, k444}));
  }
  for (const Sizes& sizes :
       {Sizes{1920, 1080, 20, 10}, {32768, 2, 1, 1}, {2, 8192, 3, 2}, {1, 1, 70, 20}, {3, 3, 1, 40}})
    changes.push_back(change_of(sizes, {8, 10}, {k420, k420}, Filter::kLanczos));
  return changes;
}

Picture noise_to_scale(const Format& format) {
  Picture picture = PicturePool(format, format.planes()).take().with_odd_chroma();
  const int most = (1 << format.depth) - 1;
  std::minstd_rand random(format.width + format.depth);
  for (int plane = 0; plane < format.planes(); ++plane) {
    for (int y = 0; y < picture.height(plane); ++y) {
      for (int x = 0; x < picture.width(plane); ++x) {
        const int sample = std::clamp(static_cast<int>(random() >> 8 & (2 * most + 1)) - most / 2, 0, most);
        if (format.depth > 8) {
          picture.plane(plane).row<uint16_t>(y)[x] = static_cast<uint16_t>(sample);
        } else {
          picture.plane(plane).row<uint8_t>(y)[x] = static_cast<uint8_t>(sample);
        }
      }
    }
  }
  return picture;
}

Picture scale_on(const Unit& unit, const Change& change, const Picture& source) {
  const int planes = change.to.planes();
  if (!unit.device) {
    Picture result = PicturePool(change.to, planes).take().with_odd_chroma();
    scale::CpuScaler(change, planes, unit.target).run(source, result);
    return result;
  }
  const Picture resident = gpu::upload(unit.device, source, source.format().planes());
  const Picture result =
      gpu::picture_pool(unit.device, gpu::Memory::kDevice, change.to, planes).take().with_odd_chroma();
  const scale::GpuScaler scaler(*unit.device, change, planes);
  gpu::Submission submission;
  scaler.encode(gpu::components_of(resident), 0, result, submission.dispatches);
  const std::unique_ptr<gpu::Lane> lane = unit.device->make_lane();
  lane->submit(submission);
  lane->wait();
  return gpu::Downloader(planes).on_host(result);
}

int largest_difference(const Picture& one, const Picture& other) {
  int largest = 0;
  for (int plane = 0; plane < one.format().planes(); ++plane) {
    const Grid<int> ours = held_samples_of<int>(one, plane);
    const Grid<int> theirs = held_samples_of<int>(other, plane);
    for (int y = 0; y < ours.height(); ++y) {
      for (int x = 0; x < ours.width(); ++x) largest = std::max(largest, std::abs(ours(x, y) - theirs(x, y)));
    }
  }
  return largest;
}

void run_scaler_gate(std::span<const Unit> units, const std::function<void(const Check&)>& report) {
  std::vector<Change> changes = changes_of_size();
  std::ranges::copy(other_changes(), std::back_inserter(changes));
  std::map<std::pair<std::string, size_t>, Check> checks;  // The key is a topic and a unit's index.
  for (const Change& change : changes) {
    const Picture source = noise_to_scale(change.from);
    const Picture expected = scale_on({}, change, source);
    const std::string topic = topic_of(change);
    for (size_t i = 0; i < units.size(); ++i) {
      // A job leaves such great reductions to the CPU, unless a GPU has decoded the frames.
      const DeviceHandle& device = units[i].device;
      if (change.shrinks_greatly() && device && device_info(*device).kind == DeviceKind::kSoftware) continue;
      Check& check =
          checks.try_emplace({topic, i}, Check{std::string(kScaler), topic, units[i].name()}).first->second;
      const int difference = largest_difference(expected, scale_on(units[i], change, source));
      ++check.compared;
      check.worst = std::max<double>(check.worst, difference);
      if (difference > 0 && check.problem.empty())
        check.problem =
            fmt::format("the samples differ from {} to {}", change.from.describe(), change.to.describe());
    }
  }
  for (const auto& [key, check] : checks) report(check);
  run_rgb_gate(units, report);
}

}  // namespace lockstep::parity
