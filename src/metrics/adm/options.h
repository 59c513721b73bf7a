// The options that adm and float_adm have in common.
#pragma once

#include <utility>

#include "core/options.h"

namespace lockstep::adm {

struct CommonOptions {
  int csf_mode;
  double csf_scale;
  double csf_diagonal_scale;
  double view_distance;
  int display_height;
  double gain_limit;
  double noise_weight;
  double dlm_weight;
  double min_value;
  bool skip_scale0;
  bool debug;
};

// The options that describe the viewer. The two metrics differ in their aliases, modes and limits.
struct ViewerSpecs {
  OptionSpec csf_mode{.name = "adm_csf_mode", .alias = "csf", .fallback = 0};
  OptionSpec view_distance{.name = "adm_norm_view_dist",
                           .alias = "nvd",
                           .fallback = 3.0,
                           .min = 0.75,
                           .max = 24,
                           .help = "viewing distance, in display heights"};
  OptionSpec display_height{.name = "adm_ref_display_height",
                            .fallback = 1080,
                            .min = 1,
                            .max = 4320,
                            .help = "height of the display, in pixels"};
};

// Builds a table of the common rows and the metric's `own`. Options must derive from CommonOptions.
template <class Options, class... Rows>
OptionTable<Options> option_table(const ViewerSpecs& viewer, const Rows&... own) {
  const auto row = []<class T>(T CommonOptions::*member, OptionSpec spec) {
    return typename OptionTable<Options>::Row(static_cast<T Options::*>(member), std::move(spec));
  };
  return {
      row(&Options::gain_limit,
          {.name = "adm_enhn_gain_limit",
           .alias = "egl",
           .fallback = 100.0,
           .min = 1,
           .max = 100,
           .help = "largest gain in contrast that counts as detail; 1 rewards no sharpening",
           .sweep = {.values = {"1", "1.39", "2", "50.5"}}}),
      row(&Options::csf_mode, viewer.csf_mode),
      row(&Options::csf_scale,
          {.name = "adm_csf_scale",
           .alias = "scf",
           .fallback = 1.0,
           .min = 0,
           .max = 50,
           .help = "factor on the horizontal and vertical weights of mode 1",
           .sweep = {.values = {"0", "0.002893", "0.024", "50"},
                     .beside = {{"adm_csf_mode", "1"}, {"adm_csf_diag_scale", "0.001586"}}}}),
      row(&Options::csf_diagonal_scale,
          {.name = "adm_csf_diag_scale",
           .alias = "scfd",
           .fallback = 1.0,
           .min = 0,
           .max = 50,
           .help = "factor on the diagonal weights of mode 1",
           .sweep = {.values = {"0", "0.001586", "50"},
                     .beside = {{"adm_csf_mode", "1"}, {"adm_csf_scale", "0.002893"}}}}),
      row(&Options::view_distance, viewer.view_distance),
      row(&Options::display_height, viewer.display_height),
      row(&Options::noise_weight, {.name = "adm_noise_weight",
                                   .alias = "nw",
                                   .fallback = 0.03125,
                                   .min = 0,
                                   .max = 1500,
                                   .help = "energy a sample that is added to both sides of each ratio"}),
      row(&Options::dlm_weight, {.name = "adm_dlm_weight",
                                 .alias = "dlmw",
                                 .fallback = 0.5,
                                 .min = 0,
                                 .max = 1,
                                 .help = "share of adm2 in adm3; the rest is 1 - aim"}),
      row(&Options::min_value, {.name = "adm_min_val",
                                .alias = "min",
                                .fallback = 0.0,
                                .min = 0,
                                .max = 1,
                                .help = "lowest value of adm3"}),
      row(&Options::skip_scale0, {.name = "adm_skip_scale0",
                                  .alias = "ssz",
                                  .fallback = false,
                                  .help = "leave the finest scale out of every score"}),
      own...,
      row(&Options::debug, {.name = "debug",
                            .fallback = false,
                            .in_key = false,
                            .only_adds_outputs = true,
                            .help = "also write numerators and denominators"}),
  };
}

}  // namespace lockstep::adm
