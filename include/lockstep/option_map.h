// A metric's options as users spell them.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace lockstep {

// Maps an option's name or alias to its value, as in {{"egl", "1"}, {"debug", "true"}}.
using OptionMap = std::map<std::string, std::string, std::less<>>;

}  // namespace lockstep
