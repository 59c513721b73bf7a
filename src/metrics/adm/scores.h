// From the energies of the bands to the outputs: what adm and float_adm have in common.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/adm/geometry.h"
#include "metrics/adm/options.h"
#include "metrics/metric.h"

namespace lockstep::adm {

// The sums of one scale, for the horizontal, vertical and diagonal band.
template <class T>
struct Energies {
  // This is the reference's detail that the distorted picture keeps, masked by the detail that it adds.
  std::array<T, 3> restored;
  // This is the detail that the distorted picture adds, masked by the detail that it keeps.
  std::array<T, 3> added;
  // The reference's own detail is not masked.
  std::array<T, 3> reference;
};

// Adds up the roots of three bands, each with the root of the noise floor.
template <class T, class Root>
double pool(const std::array<T, 3>& energies, double noise, Root root) {
  float total = 0;
  for (const T energy : energies) total += root(energy) + root(noise);
  return total;
}

// The pooled energies of one scale. The defaults stand for a skipped scale.
struct Pooled {
  double restored = 0;
  double added = 0;
  double reference = 1e-10F;
};

template <class T, class Root>
Pooled pool(const Energies<T>& energies, const Scale& scale, const CommonOptions& options, Root root) {
  const double noise = scale.core_area() * options.noise_weight;
  return {pool(energies.restored, noise, root), pool(energies.added, /*noise=*/0, root),
          pool(energies.reference, noise, root)};
}

// The pooled energies of one frame, by scale and in total.
struct Totals {
  Totals(const std::array<Pooled, kScales>& pooled, const Format& format);

  double adm2() const { return all.reference == 0 ? 1 : all.restored / all.reference; }

  std::array<Pooled, kScales> scales;
  // A negligible total of `restored` or `reference` is replaced by 0.
  Pooled all{0, 0, 0};
};

// Returns adm3 before its lower limit is applied.
inline double weighted_mix(double adm2, double aim, const CommonOptions& options) {
  return adm2 * options.dlm_weight + (1 - aim) * (1 - options.dlm_weight);
}

// Lists every output in the order of the log: adm2, aim, adm3, the scales, then those of `debug`. The first
// `known_to_models` have a model name too.
std::vector<Output> list_outputs(std::string_view log_prefix, std::string_view model_prefix,
                                 int known_to_models);

// The columns of one request.
class Columns {
 public:
  Columns(Planner& planner, const std::vector<Output>& outputs, const CommonOptions& options);

  void write(FrameScores& frame, const Totals& totals, double aim, double mix) const;

 private:
  std::vector<Key> keys_;
  double min_value_;
};

}  // namespace lockstep::adm
