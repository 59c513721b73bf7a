#include "video/match/shape_search.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <tuple>

namespace lockstep::video {
namespace {

// Pictures are compared at this many points, or at the smaller number during a coarse search.
constexpr int kPoints = 3000;
constexpr int kFewPoints = 300;
// No window is narrower than this, unless the frame itself is.
constexpr int kSmallestSide = 16;
// The detected edge of a bar may be off by this many samples.
constexpr int kEdgeError = 2;
// A pair shows the same content if its coarse misfit is below this.
constexpr double kFittingMisfit = 0.25;
// A geometry overrules the expected one if its misfit is below this fraction of the expected one's.
constexpr double kOverwhelming = 0.6;
// A geometry fits clearly better than another if its misfit is below this fraction of the other's.
constexpr double kClearlyBetterFit = 0.9;

// An axis selects one direction of a window, so that rows and columns share their code.
struct Axis {
  int Window::*start;
  int Window::*length;

  int end(const Window& window) const { return window.*start + window.*length; }
  void set(Window& window, int first, int last_end) const {
    window.*start = first;
    window.*length = last_end - first;
  }
};
constexpr std::array<Axis, 2> kAxes{{{&Window::left, &Window::width}, {&Window::top, &Window::height}}};

bool lies_within(const Window& window, const Window& frame) {
  return std::ranges::all_of(kAxes, [&](const Axis& axis) {
    return window.*axis.start >= 0 && axis.end(window) <= axis.end(frame) &&
           window.*axis.length >= std::min(kSmallestSide, frame.*axis.length);
  });
}

// Returns candidates for the picture inside the bars, starting with that of the narrowest bars. Dark scenes
// make bars look wider and slates hide them, so the median bars are candidates too.
std::vector<Window> active_areas(std::span<const PicturePair> pairs, Picture PicturePair::*side) {
  const Window frame = whole(pairs.front().*side);
  std::vector<Window> found;
  for (const PicturePair& pair : pairs) {
    if (!is_flat(pair.*side)) found.push_back(active_area(pair.*side));
  }
  if (found.empty()) return {frame};
  std::vector<Window> areas(3, frame);
  for (const Axis& axis : kAxes) {
    std::vector<int> before;
    std::vector<int> after;
    for (const Window& area : found) {
      before.push_back(area.*axis.start);
      after.push_back(axis.end(frame) - axis.end(area));
    }
    std::ranges::sort(before);
    std::ranges::sort(after);
    const size_t middle = found.size() / 2;
    const int even = std::min(before[middle], after[middle]);
    axis.set(areas[0], before.front(), axis.end(frame) - after.front());
    axis.set(areas[1], even, axis.end(frame) - even);
    axis.set(areas[2], before[middle], axis.end(frame) - after[middle]);
  }
  std::erase_if(areas, [&](const Window& area) { return !lies_within(area, frame); });
  areas.push_back(frame);
  areas.erase(std::ranges::unique(areas).begin(), areas.end());
  return areas;
}

// Returns the largest centred window of `frame` that has the aspect ratio of `other`.
Window centred(const Window& frame, const Window& other) {
  const auto even = [](double length) { return 2 * static_cast<int>(std::lround(length / 2)); };
  const double shape = static_cast<double>(other.width) / other.height;
  const int width = std::min(frame.width, even(frame.height * shape));
  const int height = std::min(frame.height, even(frame.width / shape));
  return {(frame.width - width) / 2, (frame.height - height) / 2, width, height};
}

// Two edges or lengths count as equal if they differ by less than this share of the frame.
constexpr double kNearShare = 0.01;

// True if both windows take nearly the same part of their frames.
bool is_near(const Geometry& geometry, const Geometry& frames) {
  return std::ranges::all_of(kAxes, [&](const Axis& axis) {
    const auto apart = [&](int Window::*member) {
      return std::abs(static_cast<double>(geometry.reference.*member) / frames.reference.*axis.length -
                      static_cast<double>(geometry.distorted.*member) / frames.distorted.*axis.length);
    };
    return std::max(apart(axis.start), apart(axis.length)) < kNearShare;
  });
}

bool is_displacement(const Geometry& geometry) {
  return geometry.reference != geometry.distorted && std::ranges::all_of(kAxes, [&](const Axis& axis) {
           return std::abs(geometry.reference.*axis.length - geometry.distorted.*axis.length) <= kEdgeError;
         });
}

class ShapeSearch {
 public:
  explicit ShapeSearch(std::span<const PicturePair> pairs)
      : pairs_(pairs),
        stretched_{whole(pairs.front().reference), whole(pairs.front().distorted)},
        reference_areas_(active_areas(pairs, &PicturePair::reference)),
        distorted_areas_(active_areas(pairs, &PicturePair::distorted)) {}

  const Geometry& stretched() const { return stretched_; }
  double cost(const Geometry& geometry, int points = kPoints) const {
    constexpr double kWorstMisfit = 4;
    const bool valid = lies_within(geometry.reference, stretched_.reference) &&
                       lies_within(geometry.distorted, stretched_.distorted);
    return valid ? mean_misfit(pairs_, geometry, points) : kWorstMisfit;
  }

  bool fits(const Geometry& geometry) const {
    const auto fitting = std::ranges::count_if(
        pairs_, [&](const PicturePair& pair) { return shows_the_same(pair, geometry); });
    return 2 * fitting >= std::ssize(pairs_);
  }

  std::vector<Geometry> by_bars() const {
    std::vector<Geometry> candidates;
    for (const Window& reference : reference_areas_) {
      for (const Window& distorted : distorted_areas_) candidates.push_back({reference, distorted});
    }
    candidates.push_back({centred(stretched_.reference, stretched_.distorted), stretched_.distorted});
    candidates.push_back({stretched_.reference, centred(stretched_.distorted, stretched_.reference)});
    std::erase(candidates, stretched_);
    return candidates;
  }

  // Returns the geometries in which one video has bars painted over the other's picture. A bar on only one
  // side is a defect, and is scored.
  std::vector<Geometry> masked() const {
    std::vector<Geometry> candidates;
    const Window& frame = stretched_.reference;
    if (stretched_.scaled()) return candidates;
    for (const std::vector<Window>* areas : {&reference_areas_, &distorted_areas_}) {
      const Window& other = (areas == &reference_areas_ ? distorted_areas_ : reference_areas_).front();
      for (const Window& area : *areas) {
        Window both = frame;
        for (const Axis& axis : kAxes) {
          const int after = axis.end(frame) - axis.end(area);
          const int covered =
              std::min(area.*axis.start - other.*axis.start, axis.end(other) - axis.end(area));
          if (covered <= 2 * kEdgeError || std::abs(area.*axis.start - after) > kEdgeError) continue;
          Window one = frame;
          axis.set(one, area.*axis.start, axis.end(area));
          axis.set(both, area.*axis.start, axis.end(area));
          candidates.push_back({one, one});
          if (both != one) candidates.push_back({both, both});
        }
      }
    }
    return candidates;
  }

  // Returns the geometry in which the smaller picture lies unscaled within the larger, at these horizontal
  // and vertical offsets.
  Geometry unscaled(const std::array<int, 2>& offsets) const {
    Geometry geometry = stretched_;
    for (size_t i = 0; i < kAxes.size(); ++i) {
      const Axis& axis = kAxes[i];
      const bool reference_larger = geometry.reference.*axis.length > geometry.distorted.*axis.length;
      const int length = std::min(geometry.reference.*axis.length, geometry.distorted.*axis.length);
      axis.set(reference_larger ? geometry.reference : geometry.distorted, offsets[i], offsets[i] + length);
    }
    return geometry;
  }

  std::array<int, 2> excess() const {
    return {std::abs(stretched_.reference.width - stretched_.distorted.width),
            std::abs(stretched_.reference.height - stretched_.distorted.height)};
  }

  // Finds the best plain crop. The search starts from the centre, the corner or, with `anywhere`, a grid of
  // offsets, and then descends in ever smaller steps.
  Geometry best_unscaled(bool anywhere) const {
    const std::array<int, 2> most = excess();
    // The grid has about this many steps across the narrower picture.
    constexpr int kGridSteps = 100;
    const int grid =
        std::max(std::min(stretched_.reference.width, stretched_.distorted.width) / kGridSteps, 2);
    // The centre is rounded down to even offsets.
    std::array<int, 2> best{most[0] / 4 * 2, most[1] / 4 * 2};
    double least = cost(unscaled(best), kFewPoints);
    const auto consider = [&](const std::array<int, 2>& offsets, int points) {
      if (offsets[0] < 0 || offsets[1] < 0 || offsets[0] > most[0] || offsets[1] > most[1]) return false;
      const double found = cost(unscaled(offsets), points);
      if (found >= least) return false;
      std::tie(best, least) = std::pair(offsets, found);
      return true;
    };
    consider({0, 0}, kFewPoints);
    for (int top = 0; anywhere && top <= most[1]; top += grid) {
      for (int left = 0; left <= most[0]; left += grid) consider({left, top}, kFewPoints);
    }
    least = cost(unscaled(best));
    for (int step = static_cast<int>(std::bit_floor(static_cast<unsigned>(grid))); step > 0;) {
      const auto [left, top] = best;
      const bool moved = consider({left - step, top}, kPoints) || consider({left + step, top}, kPoints) ||
                         consider({left, top - step}, kPoints) || consider({left, top + step}, kPoints);
      if (!moved) step /= 2;
    }
    return unscaled(best);
  }

  // An encode blurs the edge of a bar, so the edges that were found are tried a little to each side.
  Geometry refine(Geometry geometry) const {
    double least = cost(geometry);
    for (Window Geometry::*side : {&Geometry::reference, &Geometry::distorted}) {
      for (const Axis& axis : kAxes) {
        const Window found = geometry.*side;
        if (found.*axis.length == (stretched_.*side).*axis.length) continue;
        for (const int before : {0, -1, 1, -2, 2}) {
          for (const int after : {0, -1, 1, -2, 2}) {
            Geometry moved = geometry;
            axis.set(moved.*side, found.*axis.start + before, axis.end(found) + after);
            const double moved_cost = cost(moved);
            if (moved_cost < kClearlyBetterFit * least)
              std::tie(geometry, least) = std::pair(moved, moved_cost);
          }
        }
      }
    }
    return geometry;
  }

  // Widens the windows by what both videos have beyond them, such as equal bars or a dark sky, so that it is
  // scored too.
  Geometry widen(Geometry geometry) const {
    // The wider windows may fit worse by this factor, plus this much misfit.
    constexpr double kNoWorse = 1.1;
    constexpr double kMisfitNoise = 0.01;
    for (const Axis& axis : kAxes) {
      const Window& reference = geometry.reference;
      const Window& distorted = geometry.distorted;
      const double scale = static_cast<double>(reference.*axis.length) / distorted.*axis.length;
      const auto margins = [&](int of_reference, int of_distorted) {
        const double room = std::min<double>(of_reference, of_distorted * scale);
        return std::pair(static_cast<int>(std::lround(room)), static_cast<int>(std::lround(room / scale)));
      };
      const auto before = margins(reference.*axis.start, distorted.*axis.start);
      const auto after = margins(axis.end(stretched_.reference) - axis.end(reference),
                                 axis.end(stretched_.distorted) - axis.end(distorted));
      Geometry wider = geometry;
      axis.set(wider.reference, reference.*axis.start - before.first, axis.end(reference) + after.first);
      axis.set(wider.distorted, distorted.*axis.start - before.second, axis.end(distorted) + after.second);
      if (wider != geometry && cost(wider) < kNoWorse * cost(geometry) + kMisfitNoise) geometry = wider;
    }
    return geometry;
  }

  // True unless the geometry fits clearly better than moving the picture by about as much as the geometry
  // moves one of its edges. The frames must be of one size.
  bool displacement_explains(const Geometry& geometry) const {
    Geometry best = stretched_;
    for (const Axis& axis : kAxes) {
      std::vector<Geometry> candidates{best};
      const int length = stretched_.reference.*axis.length;
      for (const int edge : {geometry.distorted.*axis.start - geometry.reference.*axis.start,
                             axis.end(geometry.distorted) - axis.end(geometry.reference)}) {
        for (int offset = edge - kEdgeError; edge != 0 && offset <= edge + kEdgeError; ++offset) {
          Geometry& moved = candidates.emplace_back(best);
          axis.set(moved.reference, std::max(-offset, 0), length - std::max(offset, 0));
          axis.set(moved.distorted, std::max(offset, 0), length - std::max(-offset, 0));
        }
      }
      best = cheapest(candidates);
    }
    return cost(geometry) >= kClearlyBetterFit * cost(best);
  }

  bool loses_picture(const Geometry& geometry) const {
    const auto keeps = [&](const Window& area) {
      return std::ranges::all_of(kAxes, [&](const Axis& axis) {
        return std::max(geometry.reference.*axis.start - area.*axis.start, 0) +
                   std::max(axis.end(area) - axis.end(geometry.reference), 0) <=
               kThinBorder;
      });
    };
    return std::ranges::none_of(reference_areas_, keeps) && std::ranges::count(masked(), geometry) == 0;
  }

  Geometry cheapest(const std::vector<Geometry>& candidates) const {
    std::vector<double> costs;
    costs.reserve(candidates.size());
    for (const Geometry& candidate : candidates) costs.push_back(cost(candidate));
    return candidates[std::ranges::min_element(costs) - costs.begin()];
  }

  // Returns every orientation but the upright one. Each bit of the counter is one of the three flips.
  std::vector<Geometry> turned() const {
    std::vector<Geometry> candidates;
    constexpr int kOrientations = 8;
    for (int bits = 1; bits < kOrientations; ++bits)
      candidates.push_back(
          {stretched_.reference,
           stretched_.distorted,
           {.transposed = (bits & 4) != 0, .mirrored = (bits & 1) != 0, .upside_down = (bits & 2) != 0}});
    return candidates;
  }

 private:
  std::span<const PicturePair> pairs_;
  Geometry stretched_;
  std::vector<Window> reference_areas_;
  std::vector<Window> distorted_areas_;
};

Geometry best_upright(const ShapeSearch& search, const ShapeSearchSettings& settings) {
  const Geometry& stretched = search.stretched();
  std::optional<Geometry> unscaled;
  if (stretched.scaled()) {
    const auto [across, down] = search.excess();
    unscaled = search.best_unscaled(/*anywhere=*/settings.cropped || std::min(across, down) <= kThinBorder);
    if (settings.cropped && search.fits(*unscaled) &&
        search.cost(*unscaled) < search.cost(stretched) / kOverwhelming)
      return *unscaled;
  }
  std::vector<Geometry> candidates = search.masked();
  if (const std::vector<Geometry> by_bars = search.by_bars(); !by_bars.empty())
    candidates.push_back(search.widen(search.refine(search.cheapest(by_bars))));
  // A displaced picture is a fault of the video, so dark edges must not allow a crop that hides it.
  std::erase_if(candidates, [&](const Geometry& candidate) {
    return !stretched.scaled() &&
           (is_displacement(candidate) || (candidate.scaled() && search.displacement_explains(candidate)));
  });
  candidates.push_back(stretched);
  Geometry best = search.cheapest(candidates);

  // A plain crop is far commoner than one with a scaling by a sample or two.
  constexpr double kNoWorse = 1.05;
  if (unscaled && search.cost(*unscaled) < kNoWorse * search.cost(best) && best != stretched)
    best = *unscaled;
  if (unscaled && search.cost(*unscaled) < search.cost(best)) best = *unscaled;

  // If the sizes are nearly equal, scaling is no likelier than cropping.
  const bool near_sizes = stretched.scaled() && std::ranges::max(search.excess()) <= kThinBorder;
  // Bars of equal width on both sides do not arise by chance, so they need less evidence too.
  const bool is_masked = std::ranges::count(search.masked(), best) > 0;
  constexpr double kSlightlyBetter = 0.98;
  const double required_ratio = is_masked                            ? kClearlyBetterFit
                                : settings.same_shape && !near_sizes ? kOverwhelming
                                                                     : kSlightlyBetter;
  return search.cost(best) < required_ratio * search.cost(stretched) ? best : stretched;
}

}  // namespace

bool shows_the_same(const PicturePair& pair, const Geometry& geometry) {
  return misfit(pair, geometry, kPoints).coarse < kFittingMisfit;
}

std::optional<ShapeFit> find_shape(std::span<const PicturePair> pairs, const ShapeSearchSettings& settings) {
  std::vector<PicturePair> informative;
  std::ranges::copy_if(pairs, std::back_inserter(informative), [](const PicturePair& pair) {
    return !is_flat(pair.reference) && !is_flat(pair.distorted);
  });
  if (informative.empty()) return std::nullopt;
  const ShapeSearch search(informative);
  Geometry best = best_upright(search, settings);
  const Geometry turned = search.cheapest(search.turned());
  if (search.cost(turned) < kOverwhelming * search.cost(best)) best = turned;
  if (!search.fits(best)) return std::nullopt;
  return ShapeFit{best, search.loses_picture(best)};
}

std::vector<Geometry> guess_shapes(std::span<const PicturePair> pairs) {
  constexpr size_t kMostGuesses = 3;
  const ShapeSearch search(pairs);
  std::vector<Geometry> guesses = search.by_bars();
  // Bars that both videos have in the same place do not call for another geometry.
  std::erase_if(guesses, [&](const Geometry& guess) {
    return search.loses_picture(guess) || is_near(guess, search.stretched());
  });
  // Guesses are ranked by how much they stretch the picture, in steps of about 3%, so that nearly equal ones
  // keep their order.
  constexpr double kStepsPerLogUnit = 30;
  const auto aspect_error = [](const Geometry& guess) {
    const double ratio = static_cast<double>(guess.reference.width) * guess.distorted.height /
                         (static_cast<double>(guess.reference.height) * guess.distorted.width);
    return std::lround(std::abs(std::log(ratio)) * kStepsPerLogUnit);
  };
  guesses.push_back(search.stretched());
  std::ranges::stable_sort(guesses, {}, aspect_error);
  guesses.erase(std::ranges::unique(guesses).begin(), guesses.end());
  guesses.resize(std::min(guesses.size(), kMostGuesses));
  if (std::ranges::count(guesses, search.stretched()) == 0) guesses.push_back(search.stretched());
  return guesses;
}

Inspection inspect(const PicturePair& pair) {
  // A displacement is looked for up to this many samples in each direction.
  constexpr int kFarthest = 8;
  const Window frame = whole(pair.reference);
  if (std::min(frame.width, frame.height) < 4 * kFarthest || is_flat(pair.reference) ||
      is_flat(pair.distorted))
    return {};
  const Window inner{kFarthest, kFarthest, frame.width - 2 * kFarthest, frame.height - 2 * kFarthest};
  const auto displaced = [&](int right, int down, int points = kFewPoints) {
    return misfit(pair, {inner, {inner.left + right, inner.top + down, inner.width, inner.height}}, points);
  };
  Inspection found;
  Misfit least = displaced(0, 0);
  for (bool moved = true; moved;) {
    moved = false;
    for (const auto& [across, down] : {std::pair(-1, 0), {1, 0}, {0, -1}, {0, 1}}) {
      if (std::max(std::abs(found.right + across), std::abs(found.down + down)) > kFarthest) continue;
      const Misfit there = displaced(found.right + across, found.down + down);
      if (there.total() >= least.total()) continue;
      found = {.right = found.right + across, .down = found.down + down};
      least = there;
      moved = true;
    }
  }
  found.informative = least.coarse < kFittingMisfit;
  // The displacement is confirmed with more points, since a poor encode fits nearly as well one sample to the
  // side.
  constexpr double kConfirmingRatio = 0.85;
  if ((found.right != 0 || found.down != 0) && displaced(found.right, found.down, kPoints).total() >
                                                   kConfirmingRatio * displaced(0, 0, kPoints).total())
    found.right = found.down = 0;

  // A full search is worth its time only where the bars differ, or the pictures do not fit as they are.
  const Window ours = active_area(pair.reference);
  const Window theirs = active_area(pair.distorted);
  constexpr int kLeastBarDifference = 4;
  const bool bars_differ =
      std::abs(ours.width - theirs.width) + std::abs(ours.height - theirs.height) >= kLeastBarDifference;
  if (found.informative && (!bars_differ || found.right != 0 || found.down != 0)) return found;
  const std::optional<ShapeFit> fit = find_shape({&pair, 1}, {.same_shape = true});
  if (fit && fit->geometry != Geometry{frame, frame}) return {.informative = true, .other_shape = true};
  return found;
}

}  // namespace lockstep::video
