// A metric's options as users spell them.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace lockstep {

// Name or alias to value, such as {{"egl", "1"}, {"debug", "true"}}.
using OptionMap = std::map<std::string, std::string, std::less<>>;

}  // namespace lockstep
