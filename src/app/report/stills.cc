#include "app/report/stills.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>

#include "app/report/display.h"
#include "app/report/hot_spot.h"
#include "core/parallel.h"

namespace lockstep::report {
namespace {

constexpr video::Size kDetailSize{288, 168};
constexpr int kDetailQuality = 95;
constexpr int kMapQuality = 85;

struct Encoding {
  int shrink;
  int quality;
};

// The encodings are ordered from the largest files to the smallest. At a lower quality than these, a reader
// would take the JPEG's blocks for the video's.
constexpr std::array<Encoding, 10> kEncodings{
    {{1, 92}, {1, 82}, {2, 88}, {2, 78}, {3, 78}, {4, 78}, {6, 78}, {8, 78}, {12, 78}, {16, 78}}};

// A crop or a conversion can make one frame of the reference differ between renditions.
bool same_luma(const Picture& one, const Picture& other) {
  const Format& format = one.format();
  if (format != other.format()) return false;
  for (int y = 0; y < format.height; ++y) {
    if (std::memcmp(one.plane(0).row<std::byte>(y), other.plane(0).row<std::byte>(y),
                    static_cast<size_t>(format.width) * format.sample_bytes()) != 0)
      return false;
  }
  return true;
}

std::vector<Still> group_by_reference(const Results& results, std::span<const LoadedView> views) {
  std::vector<Still> stills;
  for (const LoadedView& loaded : views) {
    const video::Colour& colour = results.renditions[loaded.view.pair.rendition].colour;
    auto still = std::ranges::find_if(stills, [&](const Still& other) {
      return reference_frame(results, other.members.front().loaded->view.pair) ==
                 reference_frame(results, loaded.view.pair) &&
             *other.colour == colour && same_luma(*other.reference.picture, loaded.pictures.reference);
    });
    if (still == stills.end()) still = stills.insert(still, {&colour, {&loaded.pictures.reference}});
    still->members.push_back({&loaded, {&loaded.pictures.distorted}});
  }
  return stills;
}

// Returns a window around the peak of the most severe map. A metric that has not run cannot explain a score,
// so its map ranks lower.
video::Window worst_window(const LoadedView& loaded) {
  const auto severity = [](const DrawnMap& map) {
    return std::tuple(map.spot.region.has_value(), map.scored, map.spot.peak / map.legend->full);
  };
  const auto map = std::ranges::max_element(loaded.maps, {}, severity);
  if (map == loaded.maps.end() || !map->spot.region)
    return most_different(loaded.pictures.reference, loaded.pictures.distorted, kDetailSize);
  const Format& format = loaded.pictures.reference.format();
  const int width = std::min(kDetailSize.width, format.width);
  const int height = std::min(kDetailSize.height, format.height);
  return {std::clamp(map->spot.x - width / 2, 0, format.width - width),
          std::clamp(map->spot.y - height / 2, 0, format.height - height), width, height};
}

bool mostly_overlap(const video::Window& one, const video::Window& other) {
  return std::abs(one.left - other.left) <= one.width / 3 && std::abs(one.top - other.top) <= one.height / 3;
}

// Each view that has heat maps gets a detail of its worst place. Every view also gets the first view's
// detail, so that any two have one in common.
void choose_details(Still& still) {
  std::vector<Detail>& shared = still.reference.details;
  for (Still::Member& member : still.members) {
    if (shared.empty() || member.loaded->view.purpose != View::Purpose::kComparison) {
      const video::Window window = worst_window(*member.loaded);
      auto detail = std::ranges::find_if(shared, std::bind_front(mostly_overlap, window), &Detail::window);
      if (detail == shared.end()) detail = shared.insert(detail, {window});
      if (detail != shared.begin()) member.picture.details.push_back(*detail);
    }
    member.picture.details.push_back(shared.front());
  }
}

struct Item {
  const Still* still;
  StillPicture* picture;
};

std::vector<Item> pictures_of(Still& still) {
  std::vector<Item> items{{&still, &still.reference}};
  for (Still::Member& member : still.members) items.push_back({&still, &member.picture});
  return items;
}

// The details of the most important stills are stored as PNG, as long as enough of the budget remains for the
// whole pictures.
void choose_lossless(std::vector<Still>& stills, std::span<const Item> items, size_t budget) {
  constexpr double kFairBytesOfPicture = 110'000;
  constexpr double kUsualBytesPerPixel = 1.6;
  std::vector<Still*> by_rank;
  by_rank.reserve(stills.size());
  for (Still& still : stills) by_rank.push_back(&still);
  std::ranges::sort(by_rank, {}, [](const Still* still) { return still->members.front().loaded->rank; });
  double left = static_cast<double>(budget);
  for (const Item& item : items) {
    const Format& format = item.picture->picture->format();
    left -= std::min(kFairBytesOfPicture, format.width * format.height / 2.0);
  }
  for (Still* still : by_rank) {
    std::vector<Detail*> details;
    for (const Item& item : pictures_of(*still)) {
      for (Detail& detail : item.picture->details) details.push_back(&detail);
    }
    const video::Window& window = details.front()->window;
    const double bytes =
        kUsualBytesPerPixel * window.width * window.height * static_cast<double>(details.size());
    if (bytes > left) continue;
    left -= bytes;
    for (Detail* detail : details) detail->lossless = true;
  }
}

// Returns the total size of the encoded files.
size_t encode_details_and_maps(std::vector<Still>& stills, std::span<const Item> items, unsigned threads) {
  for_each_in_parallel(items.size(), threads, [&](size_t i) {
    const auto [still, picture] = items[i];
    for (Detail& detail : picture->details) {
      const Image image = to_rgb(*picture->picture, *still->colour, detail.window, /*shrink=*/1);
      detail.file = detail.lossless ? encode_png(image) : encode_jpeg(image, kDetailQuality);
    }
  });
  for_each_in_parallel(stills.size(), threads, [&](size_t i) {
    for (Still::Member& member : stills[i].members) {
      for (const DrawnMap& map : member.loaded->maps)
        member.map_files.push_back(encode_jpeg(map_levels(map), kMapQuality));
    }
  });
  size_t bytes = 0;
  for (const Item& item : items) {
    for (const Detail& detail : item.picture->details) bytes += detail.file.size();
  }
  for (const Still& still : stills) {
    for (const Still::Member& member : still.members) {
      for (const std::string& file : member.map_files) bytes += file.size();
    }
  }
  return bytes;
}

// Encodes each whole picture, and returns the mean size of the files.
size_t encode_wholes(std::span<const Item> items, const Encoding& encoding, unsigned threads) {
  for_each_in_parallel(items.size(), threads, [&](size_t i) {
    const Picture& picture = *items[i].picture->picture;
    items[i].picture->whole =
        encode_jpeg(to_rgb(picture, *items[i].still->colour, whole_frame(picture.format()), encoding.shrink),
                    encoding.quality);
  });
  size_t bytes = 0;
  for (const Item& item : items) bytes += item.picture->whole.size();
  return bytes / items.size();
}

// A trial on two of the pictures rules out most encodings cheaply.
void encode_wholes_within(std::span<const Item> items, size_t allowance, unsigned threads) {
  constexpr size_t kMostPixelsPerByte = 20;
  const Format& format = items.front().picture->picture->format();
  const std::array trial{items[items.size() / 2 - 1], items.back()};
  for (const Encoding& encoding : kEncodings) {
    const size_t pixels =
        static_cast<size_t>(format.width / encoding.shrink) * (format.height / encoding.shrink);
    const bool last = &encoding == &kEncodings.back();
    if (!last &&
        (pixels > kMostPixelsPerByte * allowance || encode_wholes(trial, encoding, threads) > allowance))
      continue;
    if (encode_wholes(items, encoding, threads) <= allowance) return;
  }
}

}  // namespace

std::vector<Still> make_stills(const Results& results, std::span<const LoadedView> views, size_t budget,
                               unsigned threads) {
  std::vector<Still> stills = group_by_reference(results, views);
  for_each_in_parallel(stills.size(), threads, [&](size_t i) { choose_details(stills[i]); });
  std::vector<Item> items;
  for (Still& still : stills) std::ranges::copy(pictures_of(still), std::back_inserter(items));
  choose_lossless(stills, items, budget);
  const size_t spent = encode_details_and_maps(stills, items, threads);
  // Even if the details and maps have used up the budget, a whole picture must stay recognisable.
  constexpr size_t kLeastAllowance = 16'000;
  encode_wholes_within(items, std::max((budget - std::min(budget, spent)) / items.size(), kLeastAllowance),
                       threads);
  return stills;
}

}  // namespace lockstep::report
