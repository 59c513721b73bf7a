// Recognises pictures in host memory whose samples are not what the caller's arrays claim.
#pragma once

#include <optional>
#include <string_view>

#include "lockstep/picture.h"

namespace lockstep::python {

// True if the three planes of a 4:4:4 picture look like red, green and blue in any order.
bool has_rgb_planes(const Picture& picture);

// Returns "I420" or "NV12" if the last third of the luma's rows is really chroma in that packing.
std::optional<std::string_view> stacked_packing(const Picture& picture);

}  // namespace lockstep::python
