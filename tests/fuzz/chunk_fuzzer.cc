// Merges a chunk. The input lacks the checksum, which no mutation would get past.
#include "app/chunk/digests.h"
#include "app/chunk/merge.h"
#include "fuzz/fuzzer.h"

namespace lockstep::fuzz {

void try_input(std::string_view bytes) {
  const chunk::Merge merge({{"chunk", chunk::decode(std::string(bytes) + chunk::digest_of(bytes), "chunk")}});
}

}  // namespace lockstep::fuzz
