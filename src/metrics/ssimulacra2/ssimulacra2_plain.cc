// The definition of SSIMULACRA 2's error maps, on whole planes.
#include "metrics/blur/taps.h"
#include "metrics/colour/light_plain.h"
#include "metrics/ssimulacra2/ssimulacra2.h"

namespace lockstep::ssimulacra2::plain {
namespace {

using namespace colour::plain;
#include "metrics/ssimulacra2/colours.kernel"
#include "metrics/ssimulacra2/maps.kernel"
#include "metrics/ssimulacra2/resonators.kernel"

using Samples = Grid<float>;

// Samples beyond the ends of a row or column count as zero.
Samples blurred_recursively(const Samples& in) {
  Samples across(in.width(), in.height());
  for (int y = 0; y < in.height(); ++y) {
    const auto at = [&](int x) { return x >= 0 && x < in.width() ? in(x, y) : 0; };
    RowProgress progress{at_rest()};
    for (int x = -kAhead; x < in.width(); x += 4) {
      Quartet drives;
      for (int i = 0; i < 4; ++i) drives.at[i] = at(x + i - kBehind) + at(x + i + kAhead);
      progress = four_across(progress.state, drives, x, in.width());
      for (int i = 0; i < 4 && x >= 0 && x + i < in.width(); ++i) across(x + i, y) = progress.outputs.at[i];
    }
  }
  Samples out(in.width(), in.height());
  for (int x = 0; x < in.width(); ++x) {
    const auto at = [&](int y) { return y >= 0 && y < in.height() ? across(x, y) : 0; };
    Resonators state = at_rest();
    for (int y = -kAhead; y < in.height(); ++y) {
      state = step_down(state, at(y - kBehind) + at(y + kAhead));
      if (y >= 0) out(x, y) = response(state);
    }
  }
  return out;
}

struct Maps {
  Samples structure;
  Samples edges;
};

Maps recursive_maps(const Samples& p, const Samples& q) {
  const auto blurred_product = [](const Samples& a, const Samples& b) {
    return blurred_recursively({a.width(), a.height(), [&](int x, int y) { return a(x, y) * b(x, y); }});
  };
  const Samples mp = blurred_recursively(p);
  const Samples mq = blurred_recursively(q);
  const Samples pp = blurred_product(p, p);
  const Samples qq = blurred_product(q, q);
  const Samples pq = blurred_product(p, q);
  return {{p.width(), p.height(),
           [&](int x, int y) { return structure_error(mp(x, y), mq(x, y), pp(x, y), qq(x, y), pq(x, y)); }},
          {p.width(), p.height(),
           [&](int x, int y) { return edge_error(p(x, y), q(x, y), mp(x, y), mq(x, y)); }}};
}

Maps direct_maps(const Samples& p, const Samples& q) {
  const auto blurred = [&](int plane) {
    const Samples values(p.width(), p.height(),
                         [&](int x, int y) { return direct_planes(p(x, y), q(x, y)).at[plane]; });
    return blur::across_then_down(values, blur::taps_of<kAhead>(direct_tap), blur::zero_outside);
  };
  const std::array planes{blurred(0), blurred(1), blurred(2), blurred(3)};
  const auto at = [&](int x, int y) {
    return DirectPlanes{{planes[0](x, y), planes[1](x, y), planes[2](x, y), planes[3](x, y)}};
  };
  return {{p.width(), p.height(), [&](int x, int y) { return direct_structure_error(at(x, y)); }},
          {p.width(), p.height(), [&](int x, int y) {
             return edge_error(p(x, y), q(x, y), planes[0](x, y), distorted_mean(at(x, y)));
           }}};
}

void sum_maps(const Maps& maps, int row, double* sums) {
  const int width = maps.edges.width();
  const int height = maps.edges.height();
  for (int left = 0; left < width; left += kStripWidth) {
    std::array<std::array<float, kTotalsPerStrip>, kPowers> totals{};
    for (int x = left; x < std::min(left + kStripWidth, width); ++x) {
      for (int run = 0; run * kRowsPerRun < height; ++run) {
        Tally tally = empty_tally();
        for (int y = run * kRowsPerRun; y < std::min((run + 1) * kRowsPerRun, height); ++y) {
          tally = with_edge(tally, maps.edges(x, y));
          if (has_structure(row)) tally = with_structure(tally, maps.structure(x, y));
        }
        for (int power = 0; power < kPowers; ++power)
          totals[power][run % kTotalsPerColumn * kStripWidth + x - left] += tally.at[power];
      }
    }
    for (int power = 0; power < kPowers; ++power) sums[power] += strip_sum(totals[power]);
  }
}

// Calls visit(row, Maps) for each channel of each level, unless all weights in its row of the table are zero.
template <class Visit>
void for_each_row(const ErrorMapMeasure::Shared& shared, const Picture& reference, const Picture& distorted,
                  Visit visit) {
  const int levels = count_levels(reference.format());
  colour::Planes wanted = linear_planes(reference, shared.coding);
  colour::Planes got = linear_planes(distorted, shared.coding);
  for (int level = 0; level < levels; ++level) {
    const colour::Planes p = converted(wanted, to_xyb);
    const colour::Planes q = converted(got, to_xyb);
    for (int channel = 0; channel < kChannels; ++channel) {
      const int row = weight_row(level, channel, levels);
      if (is_weighted(row))
        visit(row, (shared.direct ? direct_maps : recursive_maps)(p.at(channel), q.at(channel)));
    }
    wanted = halved(wanted);
    got = halved(got);
  }
}

ErrorMapMeasure::Sums measure(const ErrorMapMeasure::Shared& shared, const Picture& reference,
                              const Picture& distorted) {
  ErrorMapMeasure::Sums sums{};
  for_each_row(shared, reference, distorted, [&](int row, const Maps& maps) {
    sum_maps(maps, row, sums.means[row]);
    for (double& sum : sums.means[row]) sum /= static_cast<double>(maps.edges.all().size());
  });
  return sums;
}

Grid<ErrorMapMeasure::Sums> measure_cells(const ErrorMapMeasure::Shared& shared,
                                          const HeatMap::Request& request) {
  struct Cell {
    Tally tally = empty_tally();
    double samples = 0;
  };
  Grid<ErrorMapMeasure::Sums> sums(request.cells.columns, request.cells.rows);
  for_each_row(shared, request.reference, request.distorted, [&](int row, const Maps& maps) {
    const Grid<Cell> cells = sum_by_cell<Cell>(
        maps.edges.width(), maps.edges.height(), request.cells, [&](int x, int y, Cell& cell) {
          cell.tally = with_edge(cell.tally, maps.edges(x, y));
          if (has_structure(row)) cell.tally = with_structure(cell.tally, maps.structure(x, y));
          ++cell.samples;
        });
    for (size_t i = 0; const Cell& cell : cells.all()) {
      for (int power = 0; power < kPowers; ++power)
        sums.all()[i].means[row][power] = cell.tally.at[power] / cell.samples;
      ++i;
    }
  });
  return sums;
}

}  // namespace
}  // namespace lockstep::ssimulacra2::plain

namespace lockstep {

ErrorMapMeasure::Sums ErrorMapMeasure::plain(const Shared& shared, const Variant& /*variant*/,
                                             const Picture& reference, const Picture& distorted) {
  return ssimulacra2::plain::measure(shared, reference, distorted);
}

Grid<ErrorMapMeasure::Sums> ErrorMapMeasure::sums_by_cell(const Shared& shared,
                                                          const HeatMap::Request& request) {
  return ssimulacra2::plain::measure_cells(shared, request);
}

}  // namespace lockstep
