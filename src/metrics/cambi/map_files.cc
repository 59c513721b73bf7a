#include "metrics/cambi/map_files.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <deque>
#include <vector>

#include "core/fail.h"
#include "core/os/file.h"
#include "metrics/cambi/cambi.h"

namespace lockstep::cambi {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "heat maps are little-endian");

[[noreturn]] void cannot_write(const fs::path& path, std::string_view reason) {
  fail("cambi: cannot write heat maps to \"{}\": {}", path.string(), reason);
}

// Frames may come in any order; those that never come read as zeros.
class MapFile {
 public:
  explicit MapFile(fs::path path) : path_(std::move(path)), file_(os::File::open_to_write(path_.string())) {
    if (!file_) fail_with_errno();
  }

  // Empties the file, unless another request holds its lock and is writing maps into it.
  void claim() const {
    if (!file_->try_lock())
      cannot_write(path_, "another request is writing it; give each its own heatmaps_path");
    if (!file_->resize(0)) fail_with_errno();
  }
  void release() const { file_->unlock(); }

  void write(uint32_t frame, std::span<const uint16_t> samples) const {
    if (!file_->write_at(frame * samples.size_bytes(), std::as_bytes(samples))) fail_with_errno();
  }

 private:
  [[noreturn]] void fail_with_errno() const { cannot_write(path_, std::generic_category().message(errno)); }

  fs::path path_;
  std::optional<os::File> file_;
};

class HeatMaps final : public Summary {
 public:
  HeatMaps(Analysis analysis, Series<float> values, const fs::path& folder)
      : analysis_(std::move(analysis)), values_(values), samples_(analysis_.scale(0).samples()) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) cannot_write(folder, error.message());
    for (int scale = 0; scale < kScales; ++scale) {
      const Size size = analysis_.scale(scale);
      const auto name = fmt::format("cambi_heatmap_scale_{}_{}x{}_16b.gray", scale, size.width, size.height);
      files_.emplace_back(folder / name).claim();
    }
  }

  void add(const FrameScores& frame) override {
    const float* values = frame.sums(values_);
    if (values == nullptr) return;
    const double gain = 65535.0 / std::max(analysis_.full_scale(), 1);
    for (int scale = 0; scale < kScales; ++scale) {
      const std::span samples(samples_.data(), analysis_.scale(scale).samples());
      // As in libvmaf, a value above the full scale wraps around.
      for (uint16_t& sample : samples) sample = static_cast<uint16_t>(static_cast<int>(gain * *values++));
      files_[scale].write(frame.index(), samples);
    }
  }

  void finish(ScoreTable& /*table*/) const override {
    for (const MapFile& file : files_) file.release();
  }

 private:
  Analysis analysis_;
  Series<float> values_;
  std::vector<uint16_t> samples_;
  std::deque<MapFile> files_;
};

}  // namespace

void plan_map_files(const Analysis& analysis, const fs::path& folder, Planner& planner) {
  const Series<float> values = planner.measure<Maps>(analysis);
  planner.summarize([=](int video, int videos) {
    return std::make_unique<HeatMaps>(analysis, values,
                                      videos > 1 ? folder / std::to_string(video + 1) : folder);
  });
}

}  // namespace lockstep::cambi
