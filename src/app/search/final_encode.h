// Makes the encode that the user keeps, and checks it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/search/prober.h"

namespace lockstep::search {

// Throws unless a new file can be made there.
void check_encode_path(const std::string& path);

// Encodes two frames, so that a container that refuses the codec or the sound is found before the search.
void rehearse_final_encode(const Workbench& bench);

// If an encode misses a target, `better_level` gives the level of another attempt, or the same if there is
// none. The last attempt takes the request's path only once it is whole and scored. Returns all attempts.
std::vector<Probe> make_final_encode(Workbench& bench, Prober& prober, Trial trial,
                                     const std::function<double(const Probe& missed)>& better_level);

}  // namespace lockstep::search
