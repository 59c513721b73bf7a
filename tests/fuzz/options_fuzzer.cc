// Takes a value of --model or --feature as far as scoring a frame with it.
#include <cstring>

#include "app/options/requests.h"
#include "fuzz/fuzzer.h"
#include "lockstep/scorer.h"

namespace lockstep::fuzz {
namespace {

constexpr Format kFormat{216, 176};

Picture stripes(int step) {
  const Picture picture = PicturePool(kFormat, 3).take();
  for (int plane = 0; plane < 3; ++plane) {
    for (int y = 0; y < kFormat.plane_height(plane); ++y) {
      std::memset(picture.plane(plane).row<uint8_t>(y), y * step / 4, kFormat.plane_width(plane));
    }
  }
  return picture;
}

}  // namespace

void try_input(std::string_view bytes) {
  if (bytes.starts_with("-m ")) {
    options::parse_model(bytes.substr(3));
    return;
  }
  const job::FeatureRequest request = options::parse_feature(bytes);
  Features features;
  features.add(request.metric, request.options);
  if (bytes.find("_path") != std::string_view::npos) return;  // it would write files
  ScoreTable table;
  Scorer scorer(Plan(features, kFormat), table);
  static const Picture reference = stripes(1);
  static const Picture distorted = stripes(27);
  scorer.push(0, reference, distorted);
  scorer.flush();
}

}  // namespace lockstep::fuzz
