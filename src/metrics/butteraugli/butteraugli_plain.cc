// The definition of Butteraugli's map, on whole planes.
#include "core/borders.h"
#include "metrics/butteraugli/butteraugli.h"
#include "metrics/colour/light_plain.h"

namespace lockstep::butteraugli::plain {
namespace {

using namespace colour::plain;
using colour::Planes;
using Samples = Grid<float>;

#include "metrics/butteraugli/formulas.kernel"

float at_or(const Samples& samples, int x, int y, float outside) {
  return x >= 0 && x < samples.width() && y >= 0 && y < samples.height() ? samples(x, y) : outside;
}

struct LinePlace {
  const Samples& errors;
  int x;
  int y;
};
float line_sample(const LinePlace& place, int x, int y) {
  return at_or(place.errors, place.x + x, place.y + y, 0);
}

#include "metrics/butteraugli/lines.kernel"

template <class ValueAt>
Samples like(const Samples& other, ValueAt value_at) {
  return {other.width(), other.height(), value_at};
}

Samples difference(const Samples& a, const Samples& b) {
  return like(a, [&](int x, int y) { return a(x, y) - b(x, y); });
}

Samples blurred(const Samples& in, std::span<const float> taps) {
  const Samples sums = blur::down_then_across(in, taps, blur::zero_outside);
  const std::vector<float> across = border_gains(taps, in.width());
  const std::vector<float> down = border_gains(taps, in.height());
  return like(in, [&](int x, int y) { return made_whole(sums(x, y), across[x], down[y]); });
}

Planes opponent_planes(Planes cones) {
  const auto around = [&](int cone) {
    return blur::across_then_down(cones.at(cone), kSurroundTaps, mirror_with_edge);
  };
  const Planes surroundings{around(0), around(1), around(2)};
  for (int y = 0; y < cones[0].height(); ++y) {
    for (int x = 0; x < cones[0].width(); ++x) {
      const auto at = [&](const Planes& planes) {
        return triple(planes[0](x, y), planes[1](x, y), planes[2](x, y));
      };
      const Triple opponent = to_opponent(at(cones), at(surroundings));
      for (int i = 0; i < 3; ++i) cones.at(i)(x, y) = opponent.at[i];
    }
  }
  return cones;
}

struct BandPlanes {
  Band at(int column, int row) const { return {x(column, row), y(column, row)}; }
  BandPlanes blurred_by(std::span<const float> taps) const { return {blurred(x, taps), blurred(y, taps)}; }

  Samples x;
  Samples y;
};

template <class BandAt>
BandPlanes band_planes(const Samples& other, BandAt band_at) {
  return {like(other, [&](int x, int y) { return band_at(x, y).x; }),
          like(other, [&](int x, int y) { return band_at(x, y).y; })};
}

// The frequency bands of one picture at one scale. Each member is computed from those declared before it.
struct Bands {
  explicit Bands(const Planes& cones) : opponent(opponent_planes(cones)) {}

  Band middle(int x, int y) const { return middle_band(blurred_detail.at(x, y)); }
  FineBands fine(int x, int y) const { return fine_bands(rest.at(x, y), blurred_rest.at(x, y)); }

  Planes opponent;
  BandPlanes low = BandPlanes{opponent[0], opponent[1]}.blurred_by(kLowTaps);
  BandPlanes detail{difference(opponent[0], low.x), difference(opponent[1], low.y)};
  BandPlanes blurred_detail = detail.blurred_by(kMiddleTaps);
  BandPlanes rest =
      band_planes(low.x, [this](int x, int y) { return rest_of(detail.at(x, y), blurred_detail.at(x, y)); });
  BandPlanes blurred_rest = rest.blurred_by(kFineTaps);
  Samples texture =
      blurred(like(low.x, [this](int x, int y) { return unblurred_texture(fine(x, y)); }), kTextureTaps);
};

Samples map_of_scale(const Planes& reference, const Planes& distorted) {
  const Bands p(reference);
  const Bands q(distorted);
  const Samples b = difference(p.opponent[2], q.opponent[2]);
  const Samples low_b = blurred(b, kLowTaps);
  const Samples middle_b = blurred(difference(b, low_b), kMiddleTaps);
  const BandPlanes middle =
      band_planes(b, [&](int x, int y) { return middle_line_errors(p.middle(x, y), q.middle(x, y)); });
  const BandPlanes fine =
      band_planes(b, [&](int x, int y) { return fine_line_errors(p.fine(x, y), q.fine(x, y)).fine; });
  const BandPlanes finest =
      band_planes(b, [&](int x, int y) { return fine_line_errors(p.fine(x, y), q.fine(x, y)).finest; });
  return like(b, [&](int x, int y) {
    float fast = middle_error(p.middle(x, y), q.middle(x, y), middle_b(x, y));
    fast = with_fine_error(fast, p.fine(x, y).fine, q.fine(x, y).fine);
    for (const Samples* errors : {&middle.x, &middle.y, &fine.x, &fine.y})
      fast = with_sparse_lines(fast, {*errors, x, y});
    for (const Samples* errors : {&finest.x, &finest.y}) fast = with_dense_lines(fast, {*errors, x, y});
    Triple least = own_textures(p.texture(x, y));
    for (const int down : {-kMaskReach, 0, kMaskReach}) {
      for (const int across : {-kMaskReach, 0, kMaskReach}) {
        if (across != 0 || down != 0)
          least = with_neighbour(least, at_or(p.texture, x + across, y + down, kOutsideTexture));
      }
    }
    return masked_distance(fast, low_error(p.low.at(x, y), q.low.at(x, y), low_b(x, y)), p.texture(x, y),
                           q.texture(x, y), least);
  });
}

// The cones' signals are linear in RGB, so they can be halved in place of the RGB picture.
Samples distance_map(const DistanceMapMeasure::Shared& shared, const Picture& reference,
                     const Picture& distorted) {
  const auto cones_of = [&](const Picture& picture) {
    return converted(linear_planes(picture, shared.coding),
                     [&](const Triple& rgb) { return to_cones(rgb, static_cast<float>(shared.white)); });
  };
  const Planes wanted = cones_of(reference);
  const Planes got = cones_of(distorted);
  Samples full = map_of_scale(wanted, got);
  if (!has_half_scale(reference.format())) return full;
  const Samples half = map_of_scale(halved(wanted), halved(got));
  return like(full, [&](int x, int y) { return of_both_scales(full(x, y), half(x / 2, y / 2)); });
}

}  // namespace
}  // namespace lockstep::butteraugli::plain

namespace lockstep {

DistanceMapMeasure::Sums DistanceMapMeasure::plain(const Shared& shared, const Variant& /*variant*/,
                                                   const Picture& reference, const Picture& distorted) {
  const Grid<float> map = butteraugli::plain::distance_map(shared, reference, distorted);
  Sums sums{};
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      const double distance = map(x, y);
      sums.greatest = std::max(sums.greatest, distance);
      double power = distance * distance * distance;
      for (double& sum : sums.powers) {
        sum += power;
        power *= power;
      }
    }
  }
  return sums;
}

Grid<float> DistanceMapMeasure::heat_map(const Shared& shared, const HeatMap::Request& request) {
  const Grid<float> map = butteraugli::plain::distance_map(shared, request.reference, request.distorted);
  return sum_by_cell<float>(map.width(), map.height(), request.cells,
                            [&](int x, int y, float& greatest) { greatest = std::max(greatest, map(x, y)); });
}

}  // namespace lockstep
