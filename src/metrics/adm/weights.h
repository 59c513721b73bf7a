// Contrast sensitivity: how much each band counts for a given viewer. Shared with float_adm.
#pragma once

#include <array>

#include "metrics/adm/geometry.h"
#include "metrics/adm/options.h"

namespace lockstep::adm {

// Of one scale.
template <class T>
struct BandWeights {
  T straight;  // horizontal and vertical
  T diagonal;

  T operator[](int band) const { return band < 2 ? straight : diagonal; }
  bool operator==(const BandWeights&) const = default;
};

template <class T>
using Weights = std::array<BandWeights<T>, kScales>;

// From the visibility thresholds of wavelet noise (Watson et al., 1997).
Weights<float> watson_weights(const CommonOptions& options);

// From Barten's model at 100 cd/m2, times the two scale options.
Weights<float> barten_weights(const CommonOptions& options);

// From the sensitivity curve of Mannos and Sakrison (1974).
Weights<float> mannos_weights(const CommonOptions& options);

// Modes 2 and 3 of adm. Throws if there is no table for the viewer.
Weights<float> tabulated_weights(const CommonOptions& options);

}  // namespace lockstep::adm
