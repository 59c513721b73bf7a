// The options that all motion metrics have, and what they do to a series.
#pragma once

#include <algorithm>

#include "core/options.h"

namespace lockstep::motion {

inline constexpr int kMinSide = 3;

struct SeriesOptions {
  double blend_factor;
  double blend_offset;
  bool force_zero;
  double fps_weight;
  double max_value;

  double limit(double value) const { return std::min(value, max_value); }
  double blend(double value) const {
    return limit(value * blend_factor + (1 - blend_factor) * std::min(blend_offset, value));
  }
};

// `Options` derives from SeriesOptions.
template <class Options>
OptionTable<Options> with_series_options(std::vector<typename OptionTable<Options>::Row> rows) {
  const auto member = []<class T>(T SeriesOptions::*inherited) -> T Options::* { return inherited; };
  rows.insert(rows.end(), {{member(&SeriesOptions::blend_factor),
                            {.name = "motion_blend_factor",
                             .alias = "mbf",
                             .fallback = 1.0,
                             .max = 1,
                             .help = "share of the motion above the blend offset that motion3 keeps",
                             .sweep = {.beside = {{"motion_blend_offset", "0.5"}}}}},
                           {member(&SeriesOptions::blend_offset),
                            {.name = "motion_blend_offset",
                             .alias = "mbo",
                             .fallback = 40.0,
                             .max = 1000,
                             .help = "motion above this is scaled by the blend factor in motion3",
                             .sweep = {.beside = {{"motion_blend_factor", "0.5"}}}}},
                           {member(&SeriesOptions::force_zero),
                            {.name = "motion_force_zero",
                             .alias = "force_0",
                             .fallback = false,
                             .help = "report no motion at all"}},
                           {member(&SeriesOptions::fps_weight),
                            {.name = "motion_fps_weight",
                             .alias = "mfw",
                             .fallback = 1.0,
                             .max = 5,
                             .help = "factor on the motion, to allow for the frame rate"}},
                           {member(&SeriesOptions::max_value),
                            {.name = "motion_max_val",
                             .alias = "mmxv",
                             .fallback = 10000.0,
                             .max = 10000,
                             .help = "upper limit of every motion score"}}});
  return OptionTable<Options>(rows);
}

}  // namespace lockstep::motion
