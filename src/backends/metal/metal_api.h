// Apple's C++ interface to Metal, and how its objects are owned.
#pragma once

#include <Metal/Metal.hpp>
#include <string>
#include <string_view>

#include "core/fail.h"

namespace lockstep::metal {

// The caller's thread may have no autorelease pool, and most calls of Metal put something into one.
inline NS::SharedPtr<NS::AutoreleasePool> make_pool() {
  return NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
}

std::string describe(const NS::Error* error);

// Throws if Metal has returned nil.
template <class Object>
Object* checked(Object* object, std::string_view action, const NS::Error* error = nullptr) {
  if (object == nullptr) fail(std::errc::io_error, "metal: could not {}: {}", action, describe(error));
  return object;
}

}  // namespace lockstep::metal
