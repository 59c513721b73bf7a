// Notices pictures that differ by just the mapping between two ranges, two matrices, or RGB and BGR.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "video/match/match.h"
#include "video/read/thumbnail.h"

namespace lockstep::video {

// What the pictures are, as they are scored. Either the ranges differ, or the matrices do.
struct ColourMismatch {
  Range reference_range = Range::kUnknown;
  Range distorted_range = Range::kUnknown;
  std::string reference_matrix;  // Both are families, as matrix_family() gives them.
  std::string distorted_matrix;
  bool swaps_red_and_blue = false;  // The matrices are then the same.
};

class ColourCheck {
 public:
  // What may be wrong with a pair of videos.
  struct Suspects {
    bool tags = true;             // the range or the matrix, which RGB does not have
    bool channel_order = false;   // which only the caller's word gives for RGB in memory
    bool without_chroma = false;  // One video is grey, so only luma can tell.
  };
  explicit ColourCheck(Suspects suspects);

  // Give it only pairs that show the same.
  void add(const ColourSample& reference, const ColourSample& distorted);

  int samples() const { return samples_; }

  // Only if that one mapping explains nearly all of the difference. Any other change is a distortion.
  std::optional<ColourMismatch> mismatch() const;

 private:
  // The sums for regressing the differences that were seen on those that a mapping predicts.
  struct Regression {
    double seen = 0;  // The first two are sums of squares.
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
  // The same for a free gain and offset of luma.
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
