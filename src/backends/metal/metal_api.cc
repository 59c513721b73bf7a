// One source of a library defines metal-cpp's tables of classes and selectors.
#define METALCPP_SYMBOL_VISIBILITY_HIDDEN
#define MTL_PRIVATE_IMPLEMENTATION
#define NS_PRIVATE_IMPLEMENTATION
#include "backends/metal/metal_api.h"

namespace lockstep::metal {

std::string describe(const NS::Error* error) {
  return error != nullptr ? error->localizedDescription()->utf8String() : "it gives no reason";
}

}  // namespace lockstep::metal
