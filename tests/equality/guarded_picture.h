// Pictures on which a read outside any row faults.
#pragma once

#include "lockstep/picture.h"

namespace lockstep::test {

enum class Guard { kBeforeRows, kAfterRows };

// Returns a copy whose rows each touch an unreadable page. With kBeforeRows the pitch is also negative.
Picture guarded_copy(const Picture& picture, Guard guard);

}  // namespace lockstep::test
