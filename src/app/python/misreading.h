// Recognises host pictures whose samples are something else than the caller's arrays say.
#pragma once

#include <optional>
#include <string_view>

#include "lockstep/picture.h"

namespace lockstep::python {

// Whether the three planes of a 4:4:4 picture are red, green and blue in any order.
bool has_rgb_planes(const Picture& picture);

// "I420" or "NV12" if the last third of the luma's rows is chroma in that packing.
std::optional<std::string_view> stacked_packing(const Picture& picture);

}  // namespace lockstep::python
