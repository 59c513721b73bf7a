#include "app/parity/fixtures.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "core/borders.h"
#include "core/grid.h"

namespace lockstep::parity {
namespace {

// Content is made with 16 bits and cut to the clip's depth.
constexpr int kWhite = 65535;
constexpr int kGrey = 32768;

// Returns 16 random bits that depend on nothing but the arguments.
int random_at(int x, int y, uint32_t stream) {
  uint32_t bits =
      static_cast<uint32_t>(x) * 0x9E3779B1U ^ static_cast<uint32_t>(y) * 0x85EBCA77U ^ stream * 0xC2B2AE3DU;
  bits = (bits ^ bits >> 16) * 0x7FEB352DU;
  bits = (bits ^ bits >> 15) * 0x846CA68BU;
  return static_cast<int>(bits >> 16);
}

// Returns smooth noise around zero, by interpolating random values that lie `cell` samples apart.
int smooth_noise_at(int x, int y, int cell, uint32_t stream) {
  int sum = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const int right = corner % 2;
    const int below = corner / 2;
    sum += (right != 0 ? x % cell : cell - x % cell) * (below != 0 ? y % cell : cell - y % cell) *
           random_at(x / cell + right, y / cell + below, stream);
  }
  return sum / (cell * cell) - kGrey;
}

struct Place {
  int width;
  int height;
  int frame;
  int plane;

  uint32_t stream(uint32_t seed) const { return (seed * 64 + frame) * 4 + plane; }
  bool on_border(int x, int y) const { return x == 0 || y == 0 || x == width - 1 || y == height - 1; }
};

// Draws regions of small flat cells. Each region has its own brightness and step between cells, and some have
// grain. The numbers are arbitrary, and only serve to vary the picture.
int bands_at(int x, int y, uint32_t stream) {
  constexpr std::array kSteps{1, 2, 3, 4, 4, 4, 2, 7, 13, 32};
  const int region = random_at((x + y / 3) / 61, y / 45, stream);
  const int base = region % 3 == 0 ? 40 + region % 950 : 56 + region % 200;
  const int level = random_at((x + y / 4) / 13, y / 9, stream + 1) % 3;
  const int grain = random_at(x, y, stream + 2) % (region % 7 == 0 ? 2 : 97) == 0 ? 4 : 0;
  return 64 * (base + kSteps.at(region / 1000 % kSteps.size()) * level + grain);
}

int reference_at(Content content, const Place& place, int x, int y) {
  const int noise = random_at(x, y, place.stream(0));
  switch (content) {
    case Content::kScene: {
      // The picture speeds up, so that the motion scores vary.
      const int moved = x + place.frame * (place.frame + 3) / 2;
      const int detail = smooth_noise_at(moved, y, 5, place.plane + 3) / 3 +
                         smooth_noise_at(moved, y, 2, place.plane + 6) / 6;
      return kGrey + smooth_noise_at(moved, y, 24, place.plane) / 2 +
             ((moved / 40 + y / 28) % 4 == 3 ? 0 : detail);
    }
    case Content::kNoise: return noise;
    case Content::kExtremes: {
      const std::array lit{noise % 2, (x + y) % 2, x % 2, place.frame % 2};
      return kWhite * lit.at((2 * x / place.width + 2 * (2 * y / place.height) + place.frame / 2) % 4);
    }
    case Content::kFlat: return kGrey + 700 * place.frame * place.frame;
    case Content::kBorder: return place.on_border(x, y) ? noise : kGrey;
    case Content::kBands: return bands_at(x, y, place.stream(0));
  }
  return 0;
}

int distorted_at(Content content, const Place& place, const Grid<int>& reference, unsigned seed, int x,
                 int y) {
  const int own = reference(x, y);
  const int noise = random_at(x, y, place.stream(seed + 1));
  const int blurred =
      (4 * own + reference(mirror(x - 1, place.width), y) + reference(mirror(x + 1, place.width), y) +
       reference(x, mirror(y - 1, place.height)) + reference(x, mirror(y + 1, place.height))) /
      8;
  const size_t turn = (4 * x / place.width + place.frame + seed) % 4;
  switch (content) {
    case Content::kScene:
      return std::array{blurred, kGrey + (own - kGrey) * 3 / 2, own + (noise - kGrey) / 12, own}.at(turn);
    case Content::kNoise: return std::array{noise, blurred, own + (noise - kGrey) / 128, own}.at(turn);
    case Content::kExtremes: return std::array{kWhite - own, kWhite * (noise % 2), own, blurred}.at(turn);
    case Content::kFlat: return own + (noise - kGrey) / 48;
    case Content::kBorder: return place.on_border(x, y) ? (own + noise) / 2 : own;
    case Content::kBands: return bands_at(x, y, place.stream(seed + 1));
  }
  return 0;
}

void store(const Grid<int>& values, const Picture& picture, int plane) {
  const int shift = 16 - picture.format().depth;
  store_samples({values.width(), values.height(),
                 [&](int x, int y) { return std::clamp(values(x, y), 0, kWhite) >> shift; }},
                picture, plane);
}

// Takes the same sample values as four bits deeper, which leaves a sixteenth of the contrast.
Clip faint(Clip clip) {
  Format deeper = clip.format();
  deeper.depth += 4;
  clip.name += " taken as " + deeper.describe();
  for (auto* pictures : {&clip.reference, &clip.distorted}) {
    for (Picture& picture : *pictures) {
      const Picture copy = PicturePool(deeper, deeper.planes()).take();
      copy_planes(picture, copy, deeper.planes());
      picture = copy;
    }
  }
  return clip;
}

}  // namespace

Clip make_clip(Content content, const Format& format, int frames, unsigned seed) {
  constexpr std::array kNames{"scene", "noise", "extremes", "flat", "border", "bands"};
  Clip clip{fmt::format("{} {}", kNames.at(static_cast<size_t>(content)), format.describe())};
  const PicturePool pool(format, format.planes());
  for (int frame = 0; frame < frames; ++frame) {
    clip.reference.push_back(pool.take());
    clip.distorted.push_back(pool.take());
    for (int plane = 0; plane < format.planes(); ++plane) {
      const Place place{format.plane_width(plane), format.plane_height(plane), frame, plane};
      const Grid<int> reference(place.width, place.height,
                                [&](int x, int y) { return reference_at(content, place, x, y); });
      const Grid<int> distorted(place.width, place.height, [&](int x, int y) {
        return distorted_at(content, place, reference, seed, x, y);
      });
      store(reference, clip.reference.back(), plane);
      store(distorted, clip.distorted.back(), plane);
    }
  }
  return clip;
}

Format enlarged(Format format, int margin) {
  format.width += margin;
  format.height += margin;
  return format;
}

std::vector<Clip> banded_clips() {
  return {make_clip(Content::kBands, {331, 217, 8, Chroma::k400}, /*frames=*/1),
          make_clip(Content::kBands, {3001, 19, 10, Chroma::k400}, /*frames=*/1),
          make_clip(Content::kBands, {21, 530, 16, Chroma::k400}, /*frames=*/1)};
}

std::vector<Clip> standard_clips(int margin) {
  if (margin > 0) {
    return {make_clip(Content::kScene, enlarged({97, 67, 8, Chroma::k420}, margin), /*frames=*/2),
            faint(make_clip(Content::kScene, enlarged({17, 3, 10, Chroma::k444}, margin), /*frames=*/2)),
            make_clip(Content::kExtremes, enlarged({41, 37, 16, Chroma::k422}, margin), /*frames=*/2),
            make_clip(Content::kFlat, enlarged({32, 20, 11, Chroma::k420}, margin), /*frames=*/2)};
  }
  return {make_clip(Content::kScene, {97, 67, 8, Chroma::k420}, kWindowFrames),
          make_clip(Content::kScene, {277, 35, 10, Chroma::k400}, kWindowFrames),
          make_clip(Content::kNoise, {40, 59, 12, Chroma::k444}, kWindowFrames),
          make_clip(Content::kExtremes, {41, 37, 16, Chroma::k422}, kWindowFrames),
          make_clip(Content::kBorder, {35, 33, 8, Chroma::k420}, kWindowFrames),
          make_clip(Content::kBorder, {18, 23, 14, Chroma::k444}, kWindowFrames),
          make_clip(Content::kFlat, {32, 20, 11, Chroma::k444}, kWindowFrames),
          make_clip(Content::kScene, {17, 17, 13, Chroma::k444}, kWindowFrames),
          make_clip(Content::kNoise, {16, 16, 15, Chroma::k420}, kWindowFrames),
          make_clip(Content::kNoise, {3, 3, 9, Chroma::k444}, kWindowFrames)};
}

}  // namespace lockstep::parity
