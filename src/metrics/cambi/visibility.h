// Which steps between 10-bit codes an eye can see.
#pragma once

#include <vector>

namespace lockstep::cambi {

// Both ends are included.
struct CodeRange {
  int first = 0;
  int last = 0;

  bool operator==(const CodeRange&) const = default;
  bool has(int code) const { return first <= code && code <= last; }
  int size() const { return last - first + 1; }
};

enum class Transfer { kBt1886, kPq };

class Visibility {
 public:
  // `threshold` is the least relative change of luminance that is visible. Below `darkest` cd/m2, nothing is
  // visible.
  Visibility(Transfer transfer, int largest_step, double threshold, double darkest);
  bool operator==(const Visibility&) const = default;

  int largest_step() const { return static_cast<int>(by_step_.size()); }

  // Returns the codes at which a step of this size is visible. The range may be empty.
  CodeRange codes_for(int step) const { return by_step_[step - 1]; }

  // Returns a range that holds every code at which some step is visible. It is never empty.
  CodeRange centres() const;

 private:
  std::vector<CodeRange> by_step_;
};

}  // namespace lockstep::cambi
