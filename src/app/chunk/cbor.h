// Reads the CBOR of chunks, snapshots and cached probes.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace lockstep::chunk {

// Throws an Error if the bytes are not CBOR as this program writes it, however deeply they nest.
nlohmann::json parse_cbor(std::string_view bytes);

}  // namespace lockstep::chunk
