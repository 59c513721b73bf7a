// Contrast sensitivity: how much each band counts for a given viewer. Shared with float_adm.
#pragma once

#include <array>

#include "metrics/adm/geometry.h"
#include "metrics/adm/options.h"

namespace lockstep::adm {

// The weights of one scale's three bands.
template <class T>
struct BandWeights {
  // The horizontal and the vertical band share this weight.
  T straight;
  T diagonal;

  T operator[](int band) const { return band < 2 ? straight : diagonal; }
  bool operator==(const BandWeights&) const = default;
};

template <class T>
using Weights = std::array<BandWeights<T>, kScales>;

// Derives the weights from the visibility thresholds of wavelet noise (Watson et al., 1997).
Weights<float> watson_weights(const CommonOptions& options);

// Derives the weights from Barten's model at 100 cd/m2, times adm_csf_scale or adm_csf_diag_scale.
Weights<float> barten_weights(const CommonOptions& options);

// Derives the weights from the sensitivity curve of Mannos and Sakrison (1974).
Weights<float> mannos_weights(const CommonOptions& options);

// Looks up the weights of adm's modes 2 and 3. Throws if there is no table for the viewer.
Weights<float> tabulated_weights(const CommonOptions& options);

}  // namespace lockstep::adm
