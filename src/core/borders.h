// The border rules, for host code.
#pragma once

#include "core/dialect.h"

namespace lockstep {
#include "core/borders.kernel"
}  // namespace lockstep
