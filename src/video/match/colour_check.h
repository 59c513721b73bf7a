// Detects pictures that differ only by a wrong range, a wrong matrix, or swapped red and blue.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "video/match/match.h"
#include "video/read/thumbnail.h"

namespace lockstep::video {

// Describes what the pictures really are, as they reach the metrics. Only the ranges or only the matrices are
// set.
struct ColourMismatch {
  Range reference_range = Range::kUnknown;
  Range distorted_range = Range::kUnknown;
  // Both matrices are family names, as matrix_family() returns them.
  std::string reference_matrix;
  std::string distorted_matrix;
  // If red and blue are swapped, the two matrices are equal.
  bool swaps_red_and_blue = false;
};

class ColourCheck {
 public:
  // Says which mistakes are possible for a pair of videos.
  struct Suspects {
    // The range or the matrix may be wrong. RGB video has neither.
    bool tags = true;
    // Red and blue may be swapped, since for RGB in memory only the caller says which is which.
    bool channel_order = false;
    // One video is grey, so only luma is compared.
    bool without_chroma = false;
  };
  explicit ColourCheck(Suspects suspects);

  // Both samples must show the same moment of the video.
  void add(const ColourSample& reference, const ColourSample& distorted);

  int samples() const { return samples_; }

  // Returns a mismatch only if it explains nearly all of the difference. Any other change of colour is a
  // distortion to be scored.
  std::optional<ColourMismatch> mismatch() const;

 private:
  // These sums regress the observed differences on the differences that a mismatch predicts.
  struct Regression {
    // `seen` and `predicted` are sums of squares.
    double seen = 0;
    double predicted = 0;
    double products = 0;

    void add(double seen_difference, double predicted_difference);
    double residual() const { return seen - 2 * products + predicted; }
  };
  struct Hypothesis {
    ColourMismatch mismatch;
    Regression luma;
    Regression chroma;
  };
  // These sums fit distorted luma (y) to reference luma (x) with any gain and offset.
  struct LineFit {
    double x = 0;
    double y = 0;
    double xx = 0;
    double xy = 0;
    double yy = 0;
  };

  bool explains(const Hypothesis& hypothesis) const;

  bool without_chroma_;
  std::vector<Hypothesis> hypotheses_;
  LineFit line_;
  int samples_ = 0;
};

// Corrects the interpretation of a video that has no tag, and adds a finding. Throws an Error that names the
// flag if a stated tag would have to be wrong. The videos are given with the match's interpretations applied.
void reinterpret_colours(const ColourMismatch& mismatch, const SourceInfo& reference,
                         const SourceInfo& distorted, Match& match);

}  // namespace lockstep::video
