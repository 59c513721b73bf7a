#include "app/search/cache.h"

#include "app/chunk/digests.h"
#include "model/support.h"

namespace lockstep::search {
namespace {

TEST(Cache, AnUnreadableEntryIsAbsentThoughItsChecksumFits) {
  const ScratchFolder folder;
  Cache cache(folder.path(), ignore_warning);
  cache.keep("key", {1, 2});
  EXPECT_EQ(cache.find("key").value(), nlohmann::json({1, 2}));
  for (const std::string& cbor :
       {std::string(), std::string(1 << 20, '\x81'), std::string(1 << 20, '\x7f')}) {
    folder.write(chunk::digest_of("key"), chunk::digest_of(cbor) + cbor);
    EXPECT_FALSE(cache.find("key").has_value());
  }
}

}  // namespace
}  // namespace lockstep::search
