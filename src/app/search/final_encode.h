// Makes the encode that the user keeps, and checks it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/search/prober.h"

namespace lockstep::search {

// Throws unless a new file can be made at `path`.
void check_encode_path(const std::string& path);

// Encodes two frames, so that a container that refuses the codec or the audio is found before the search.
void rehearse_final_encode(const Context& context);

// A level is the encoder's quality setting, such as a CRF. If an encode misses a target, `better_level` gives
// the level of another attempt, or the same level to give up. The last attempt is renamed to the request's
// path only once it is complete and scored. Returns all attempts.
std::vector<Probe> make_final_encode(Context& context, Prober& prober, Trial trial,
                                     const std::function<double(const Probe& missed)>& better_level);

}  // namespace lockstep::search
