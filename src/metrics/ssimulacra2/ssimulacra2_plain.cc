// The definition of SSIMULACRA 2's sums, on whole planes.
#include "core/real.h"
#include "metrics/colour/pixels.h"
#include "metrics/ssimulacra2/ssimulacra2.h"

namespace lockstep {
namespace {

using namespace scalar;
using namespace ssimulacra2;
#include "metrics/ssimulacra2/blur.kernel"
#include "metrics/ssimulacra2/colours.kernel"
#include "metrics/ssimulacra2/maps.kernel"

using colour::Planes;
using Samples = Grid<float>;

template <class Convert>
Planes converted(Planes planes, Convert convert) {
  for (int y = 0; y < planes[0].height(); ++y) {
    for (int x = 0; x < planes[0].width(); ++x) {
      const Triple result = convert(Triple{planes[0](x, y), planes[1](x, y), planes[2](x, y)});
      planes[0](x, y) = result.first;
      planes[1](x, y) = result.second;
      planes[2](x, y) = result.third;
    }
  }
  return planes;
}

Planes linear_planes(const Picture& picture, const Matrix& matrix) {
  return converted(colour::full_size_planes(picture), [&](const Triple& pixel) {
    return linear_rgb(pixel.first, pixel.second, pixel.third, matrix, srgb_curve().data());
  });
}

Samples halved(const Samples& in) {
  return {(in.width() + 1) / 2, (in.height() + 1) / 2, [&](int x, int y) {
            const int right = std::min(2 * x + 1, in.width() - 1);
            const int below = std::min(2 * y + 1, in.height() - 1);
            return mean_of_four(in(2 * x, 2 * y), in(right, 2 * y), in(2 * x, below), in(right, below));
          }};
}

// Blurs each row, with zeros outside it, and writes it as a column.
Samples blurred_and_turned(const Samples& in) {
  Samples out(in.height(), in.width());
  for (int y = 0; y < in.height(); ++y) {
    const auto at = [&](int x) { return x >= 0 && x < in.width() ? in(x, y) : 0; };
    Resonators state = at_rest();
    for (int x = -kAhead; x < in.width(); ++x) {
      state = advance(state, at(x - kBehind), at(x + kAhead));
      if (x >= 0) out(y, x) = response(state);
    }
  }
  return out;
}

Samples blurred(const Samples& in) { return blurred_and_turned(blurred_and_turned(in)); }

Samples blurred_product(const Samples& a, const Samples& b) {
  return blurred({a.width(), a.height(), [&](int x, int y) { return a(x, y) * b(x, y); }});
}

void sum_maps(const Samples& p, const Samples& q, bool with_structure, double* powers) {
  const Samples mp = blurred(p);
  const Samples mq = blurred(q);
  const Samples pp = blurred_product(p, p);
  const Samples qq = blurred_product(q, q);
  const Samples pq = blurred_product(p, q);
  std::vector<Tally> columns(p.width(), empty_tally());
  for (int x = 0; x < p.width(); ++x) {
    for (int top = 0; top < p.height(); top += kRowsPerTally) {
      Tally tally = empty_tally();
      for (int y = top; y < std::min(top + kRowsPerTally, p.height()); ++y) {
        const float structure =
            with_structure ? structure_error(mp(x, y), mq(x, y), pp(x, y), qq(x, y), pq(x, y)) : 0;
        tally = plus(tally, errors(p(x, y), q(x, y), mp(x, y), mq(x, y), structure));
      }
      columns[x] = plus(columns[x], tally);
    }
  }
  std::vector<float> parts(columns.size());
  for (int power = 0; power < kPowers; ++power) {
    std::ranges::transform(columns, parts.begin(), [&](const Tally& tally) { return part_of(tally, power); });
    powers[power] = total_of_columns(parts);
  }
}

}  // namespace

ErrorMapMeasure::Sums ErrorMapMeasure::plain(const Shared& shared, const Variant& /*variant*/,
                                             const Picture& reference, const Picture& distorted) {
  const Matrix matrix = matrix_for(shared.matrix, reference.format());
  Planes wanted = linear_planes(reference, matrix);
  Planes got = linear_planes(distorted, matrix);
  Sums sums{};
  for (int level = 0; level < std::ssize(level_sizes(reference.format())); ++level) {
    const Planes p = converted(wanted, opponent);
    const Planes q = converted(got, opponent);
    for (int channel = 0; channel < kChannels; ++channel) {
      if (is_weighted(level, channel)) {
        sum_maps(p.at(channel), q.at(channel), has_structure(level, channel), sums.powers[level][channel]);
      }
      wanted.at(channel) = halved(wanted.at(channel));
      got.at(channel) = halved(got.at(channel));
    }
  }
  return sums;
}

}  // namespace lockstep
