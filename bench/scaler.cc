// The time that one thread takes to scale a frame, with each instruction set and with libswscale's plain
// bicubic.
//
//   scaler [--benchmark_filter=REGEX] [--benchmark_repetitions=N]
#include <benchmark/benchmark.h>
#include <fmt/format.h>

extern "C" {
#include <libswscale/swscale.h>
}

#include <array>
#include <memory>

#include "app/parity/scaler_gate.h"

namespace lockstep {
namespace {

void time_ours(benchmark::State& state, const scale::Change& change, simd::Target target) {
  const Picture source = parity::noise_to_scale(change.from);
  const Picture result = PicturePool(change.to, 3).take();
  const scale::CpuScaler scaler(change, 3, target);
  while (state.KeepRunning()) scaler.run(source, result);
}

struct Rows {
  explicit Rows(const Picture& picture) {
    for (int plane = 0; plane < 3; ++plane) {
      data.at(plane) = picture.plane(plane).row<uint8_t>(0);
      pitches.at(plane) = static_cast<int>(picture.plane(plane).pitch);
    }
  }

  std::array<uint8_t*, 4> data{};
  std::array<int, 4> pitches{};
};

void time_libswscale(benchmark::State& state, const scale::Change& change) {
  const auto name_of = [](const Format& format) {
    return format.depth > 8 ? AV_PIX_FMT_YUV420P10 : AV_PIX_FMT_YUV420P;
  };
  const Format& from = change.from;
  const Format& to = change.to;
  const std::unique_ptr<SwsContext, void (*)(SwsContext*)> context(
      sws_getContext(from.width, from.height, name_of(from), to.width, to.height, name_of(to), SWS_BICUBIC,
                     nullptr, nullptr, nullptr),
      sws_freeContext);
  // It reads and writes beyond the ends of rows.
  const Picture source = parity::noise_to_scale({from.width + 64, from.height + 2, from.depth});
  const Picture result = PicturePool({to.width + 64, to.height + 2, to.depth}, 3).take();
  const Rows in(source);
  const Rows out(result);
  while (state.KeepRunning())
    sws_scale(context.get(), in.data.data(), in.pitches.data(), 0, from.height, out.data.data(),
              out.pitches.data());
}

}  // namespace
}  // namespace lockstep

int main(int argc, char** argv) {
  using namespace lockstep;
  for (const scale::Change& change : {scale::Change{{1280, 720}, {1920, 1080}},
                                      {{640, 360}, {1920, 1080}},
                                      {{1280, 720}, {1920, 1080, 10}},
                                      {{1920, 1080, 10}, {3840, 2160, 10}},
                                      {{1920, 1080}, {1280, 720}},
                                      {{1920, 1080}, {640, 360}}}) {
    const std::string job = fmt::format("{}p{}-to-{}p{}/", change.from.height, change.from.depth,
                                        change.to.height, change.to.depth);
    benchmark::RegisterBenchmark((job + "libswscale").c_str(), time_libswscale, change)
        ->Unit(benchmark::kMillisecond);
    for (const parity::Unit& unit : parity::simd_units())
      benchmark::RegisterBenchmark((job + unit.name()).c_str(), time_ours, change, unit.target)
          ->Unit(benchmark::kMillisecond);
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
