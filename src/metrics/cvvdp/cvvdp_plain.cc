// The definition of ColorVideoVDP's sums, on whole planes.
#include "core/borders.h"
#include "metrics/colour/light_plain.h"
#include "metrics/cvvdp/cvvdp.h"

namespace lockstep::cvvdp {
namespace plain {
namespace {

using namespace colour::plain;
#include "metrics/powers.kernel"
// The formulas below use the power functions, so they are included after them.
#include "metrics/cvvdp/formulas.kernel"
#include "metrics/cvvdp/light.kernel"

using Samples = Grid<float>;
using ChannelPlanes = std::array<Samples, kChannels>;

template <class Make>
ChannelPlanes for_each_channel(Make make) {
  return {make(0), make(1), make(2), make(3)};
}

Channels at(const ChannelPlanes& planes, int x, int y) {
  return {{planes[0](x, y), planes[1](x, y), planes[2](x, y), planes[3](x, y)}};
}

Samples full_size_chroma(const Picture& picture, int plane, const Display& display) {
  const Format& format = picture.format();
  const Samples held = held_samples_of<float>(picture, plane);
  const auto in_column = [&](int column, int y) {
    const auto sample = [&](int row) {
      return limited_chroma(held(clamp_index(column, held.width()), clamp_index(row, held.height())),
                            display);
    };
    return format.shift_y(plane) == 0 ? sample(y) : interpolated(sample(y / 2), sample(farther_chroma(y)));
  };
  return {format.width, format.height, [&](int x, int y) {
            return format.shift_x(plane) == 0
                       ? in_column(x, y)
                       : interpolated(in_column(x / 2, y), in_column(farther_chroma(x), y));
          }};
}

colour::Planes channels_of(const Picture& picture, const DisplayModel& model) {
  const Display& display = model.display;
  return converted({samples_of<float>(picture, 0), full_size_chroma(picture, 1, display),
                    full_size_chroma(picture, 2, display)},
                   [&](const Triple& pixel) {
                     const Triple positions = curve_positions(limited_level(pixel.at[0], display),
                                                              pixel.at[1], pixel.at[2], display.matrix);
                     return to_channels(shown_in_hdr(light_at(positions, model.curve), display), display);
                   });
}

ChannelPlanes filtered_in_time(std::span<const Picture> pictures, const VisibilityMeasure::Shared& shared) {
  const Format& format = pictures[0].format();
  const DisplayModel model = shared.display_model(format.depth);
  const auto taps = temporal_taps(shared.frame_rate);
  ChannelPlanes sums = for_each_channel([&](int) { return Samples(format.width, format.height); });
  for (size_t age = 0; age < pictures.size(); ++age) {
    const colour::Planes channels = channels_of(pictures[age], model);
    for (int c = 0; c < kChannels; ++c) {
      for (int y = 0; y < format.height; ++y) {
        for (int x = 0; x < format.width; ++x)
          sums.at(c)(x, y) += taps[age].at(c) * channels.at(c % kTransient)(x, y);
      }
    }
  }
  return sums;
}

Samples reduced(const Samples& in) {
  const Samples columns(in.width(), (in.height() + 1) / 2, [&](int x, int y) {
    float sum = 0;
    for (int i = -2; i <= 2; ++i) sum += reduce_tap(i) * in(x, mirror_with_edge(2 * y + i, in.height()));
    return sum;
  });
  return {(in.width() + 1) / 2, columns.height(), [&](int x, int y) {
            float sum = 0;
            for (int i = -2; i <= 2; ++i) {
              const float tap =
                  2 * x + 2 >= in.width() ? last_reduce_tap(i, in.width(), in.height()) : reduce_tap(i);
              sum += tap * columns(mirror_with_edge(2 * x + i, in.width()), y);
            }
            return sum;
          }};
}

template <class At>
float expanded_at(int place, int size, At at) {
  const auto near = [&](int offset) { return at(clamp_index(place / 2 + offset, size)); };
  return place % 2 == 0 ? expanded_on(near(-1), near(0), near(1)) : expanded_between(near(0), near(1));
}

Samples expanded(const Samples& in, const Level& level) {
  const Samples columns(in.width(), level.height, [&](int x, int y) {
    return expanded_at(y, in.height(), [&](int row) { return in(x, row); });
  });
  return {level.width, level.height, [&](int x, int y) {
            return expanded_at(x, in.width(), [&](int column) { return columns(column, y); });
          }};
}

// Measures one band, and replaces each picture's values by those of the next level.
void measure_band(const Level& level, ChannelPlanes& wanted, ChannelPlanes& got,
                  std::span<double, kChannels> means) {
  const ChannelPlanes wanted_next = for_each_channel([&](int c) { return reduced(wanted.at(c)); });
  const ChannelPlanes got_next = for_each_channel([&](int c) { return reduced(got.at(c)); });
  const ChannelPlanes wanted_smooth =
      for_each_channel([&](int c) { return expanded(wanted_next.at(c), level); });
  const ChannelPlanes got_smooth = for_each_channel([&](int c) { return expanded(got_next.at(c), level); });
  ChannelPlanes signals = wanted;
  ChannelPlanes differences = wanted;
  for (int y = 0; y < level.height; ++y) {
    for (int x = 0; x < level.width; ++x) {
      const Channels sensitivity = sensitivities(background_of(wanted_smooth[0](x, y)), level.tables.data());
      const Channels p = seen_contrasts(at(wanted, x, y), at(wanted_smooth, x, y), sensitivity);
      const Channels q = seen_contrasts(at(got, x, y), at(got_smooth, x, y), sensitivity);
      for (int c = 0; c < kChannels; ++c) {
        signals.at(c)(x, y) = masking_signal(p.at[c], q.at[c]);
        differences.at(c)(x, y) = contrast_difference(p.at[c], q.at[c]);
      }
    }
  }
  if (is_blurred(level.width, level.height))
    signals =
        for_each_channel([&](int c) { return blur::down_then_across(signals.at(c), kMaskTaps, mirror); });
  for (int y = 0; y < level.height; ++y) {
    for (int x = 0; x < level.width; ++x) {
      const Channels squares = visible_squares(at(signals, x, y), at(differences, x, y));
      for (int c = 0; c < kChannels; ++c) means[c] += squares.at[c] / level.pixels();
    }
  }
  wanted = wanted_next;
  got = got_next;
}

}  // namespace
}  // namespace plain

void measure_base(const Level& base, const BaseValue& value, std::span<double, kChannels> means) {
  const auto mean_of = [&](auto at) {
    double sum = 0;
    for (int y = 0; y < base.height; ++y) {
      for (int x = 0; x < base.width; ++x) sum += at(x, y);
    }
    return sum / base.pixels();
  };
  const auto background = [&](bool distorted) {
    return static_cast<float>(
        mean_of([&](int x, int y) { return plain::background_of(value(distorted, 0, x, y)); }));
  };
  const float wanted = background(/*distorted=*/false);
  const float got = background(/*distorted=*/true);
  const plain::Channels sensitivity = plain::sensitivities(wanted, base.tables.data());
  for (int c = 0; c < kChannels; ++c) {
    means[c] = mean_of([&](int x, int y) {
      return plain::base_square(value(/*distorted=*/false, c, x, y), value(/*distorted=*/true, c, x, y),
                                wanted, got, sensitivity.at[c]);
    });
  }
}

}  // namespace lockstep::cvvdp

namespace lockstep {

VisibilityMeasure::Sums VisibilityMeasure::plain(const Shared& shared, const Variant& /*variant*/,
                                                 std::span<const Picture> reference,
                                                 std::span<const Picture> distorted) {
  const std::vector<cvvdp::Level> levels = cvvdp::pyramid_of(reference[0].format(), shared.screen.ppd);
  auto wanted = cvvdp::plain::filtered_in_time(reference, shared);
  auto got = cvvdp::plain::filtered_in_time(distorted, shared);
  Sums sums{};
  for (size_t band = 0; band + 1 < levels.size(); ++band)
    cvvdp::plain::measure_band(levels[band], wanted, got, sums.means[band]);
  cvvdp::measure_base(
      levels.back(),
      [&](bool is_distorted, int channel, int x, int y) {
        return (is_distorted ? got : wanted).at(channel)(x, y);
      },
      sums.means[levels.size() - 1]);
  return sums;
}

}  // namespace lockstep
