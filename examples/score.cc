// Scores two raw 8-bit 4:2:0 files of even size through the C++ API.
//
//   score_cpp REF.yuv DIS.yuv WIDTH HEIGHT [MODEL]
#include <lockstep/prediction.h>
#include <lockstep/scorer.h>

#include <fstream>
#include <iostream>
#include <string>

namespace {

// Skips the planes that no metric reads, which the pool's pictures leave out.
bool read_picture(std::istream& file, const lockstep::Picture& picture) {
  const lockstep::Format& format = picture.format();
  for (int index = 0; index < format.planes(); ++index) {
    const lockstep::Plane& plane = picture.plane(index);
    for (int y = 0; y < format.plane_height(index); ++y) {
      if (plane.data != nullptr) {
        file.read(plane.row<char>(y), format.plane_width(index));
      } else {
        file.ignore(format.plane_width(index));
      }
    }
  }
  return !file.fail();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 5) throw std::invalid_argument("usage: score_cpp REF.yuv DIS.yuv WIDTH HEIGHT [MODEL]");
  std::ifstream reference_file(argv[1], std::ios::binary);
  std::ifstream distorted_file(argv[2], std::ios::binary);
  if (!reference_file || !distorted_file) throw std::invalid_argument("an input cannot be opened");
  const lockstep::Format format{.width = std::stoi(argv[3]), .height = std::stoi(argv[4])};

  const auto model = lockstep::Model::from_version(argc > 5 ? argv[5] : lockstep::Model::kDefaultVersion);
  lockstep::Features features;
  add_features(features, model);

  // For a GPU, add the settings {.device = lockstep::open_device("cuda")}.
  const lockstep::Plan plan(features, format);
  lockstep::ScoreTable table;
  lockstep::Scorer scorer(plan, table, {.threads = 4});

  uint32_t frames = 0;
  while (true) {
    const lockstep::Picture reference = scorer.pictures().take();
    const lockstep::Picture distorted = scorer.pictures().take();
    if (!read_picture(reference_file, reference) || !read_picture(distorted_file, distorted)) break;
    scorer.push(frames++, reference, distorted);
  }
  scorer.flush();

  std::cout << std::fixed << lockstep::Predictor(model, table, format).pooled_score({0, frames - 1}).mean
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
