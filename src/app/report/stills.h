// A still is one frame of the reference with the renditions' pictures of it, as the page shows them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "app/report/footage.h"

namespace lockstep::report {

// A detail is a part of a picture at full resolution.
struct Detail {
  video::Window window;
  bool lossless = false;  // If true, the file is PNG rather than JPEG.
  std::string file;
};

struct StillPicture {
  const Picture* picture = nullptr;
  std::string whole;  // This is the whole picture as a JPEG file.
  std::vector<Detail> details;
};

struct Still {
  struct Member {
    const LoadedView* loaded = nullptr;
    StillPicture picture;
    std::vector<std::string> map_files;  // There is one JPEG file for each map.
  };

  const video::Colour* colour = nullptr;
  StillPicture reference;
  std::vector<Member> members;
};

// Encodes the pictures as well as the budget, in bytes, allows. All whole pictures get the same size and
// quality, since those that are compared must not differ by their JPEG. The results and the views must
// outlive the stills.
std::vector<Still> make_stills(const Results& results, std::span<const LoadedView> views, size_t budget,
                               unsigned threads);

}  // namespace lockstep::report
