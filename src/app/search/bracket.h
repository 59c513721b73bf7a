// Chooses settings to try on one clip, until one meets all targets and the next cheaper one does not.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "app/search/encoders.h"
#include "app/search/target.h"

namespace lockstep::search {

class Bracket {
 public:
  // The targets must outlive this object.
  Bracket(const Levels& levels, std::span<const Target> targets) : levels_(levels), targets_(targets) {}

  // Records a probe. `values` has one score for each target.
  void add(double level, std::vector<double> values) { probes_[level] = std::move(values); }

  // Returns the levels to try next, which may run in parallel, or nothing once the answer is known.
  std::vector<double> next() const;

  // Returns the cheapest level that meets the targets, or else the one that comes nearest.
  double answer() const;
  bool meets(double level) const { return all_met(targets_, probes_.at(level)); }

 private:
  std::vector<double> beyond_near_misses() const;
  double crossing(size_t target) const;
  double shortfall(double level) const;

  Levels levels_;
  std::span<const Target> targets_;
  std::map<double, std::vector<double>> probes_;
};

}  // namespace lockstep::search
