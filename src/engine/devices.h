// Which back ends this build has. Neither function touches a driver.
#pragma once

#include <string_view>

namespace lockstep {

bool is_built(std::string_view backend);

// Throws an Error, with the code ENOSYS, that names the back end and what to install.
void require_built(std::string_view backend);

}  // namespace lockstep
