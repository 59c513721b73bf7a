#include "app/search/cache.h"

#include "app/chunk/cbor.h"
#include "app/chunk/digests.h"
#include "app/search/messages.h"
#include "app/search/temporary.h"
#include "core/os/output_file.h"
#include "core/os/process.h"

namespace lockstep::search {
namespace {

std::filesystem::path usual_cache_folder() {
  for (const auto& [variable, below] :
       {std::pair("XDG_CACHE_HOME", ""), {"LOCALAPPDATA", ""}, {"HOME", ".cache"}}) {
    if (const std::string base = os::environment_variable(variable); !base.empty())
      return std::filesystem::path(base) / below / "lockstep" / "probes";
  }
  return {};
}

}  // namespace

Cache::Cache(const std::optional<std::string>& folder, WarningSink report)
    : folder_(folder ? std::filesystem::path(*folder) : usual_cache_folder()), report_(std::move(report)) {}

// Each file holds the digest of the entry's CBOR, followed by the CBOR itself.
std::optional<nlohmann::json> Cache::find(const std::string& key) const {
  if (folder_.empty()) return std::nullopt;
  const std::string bytes = contents_of(folder_ / chunk::digest_of(key));
  const std::string_view cbor = std::string_view(bytes).substr(std::min(bytes.size(), chunk::kDigestLength));
  if (!bytes.starts_with(chunk::digest_of(cbor))) return std::nullopt;
  try {
    return chunk::parse_cbor(cbor);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void Cache::keep(const std::string& key, const nlohmann::json& entry) {
  if (folder_.empty()) return;
  std::string cbor;
  nlohmann::json::to_cbor(entry, cbor);
  std::error_code shows_in_writing;
  std::filesystem::create_directories(folder_, shows_in_writing);
  try {
    OutputFile((folder_ / chunk::digest_of(key)).string(), "cache").write(chunk::digest_of(cbor) + cbor);
  } catch (const Error&) {
    report_(diagnose(kCacheUnwritable, std::exchange(folder_, {}).string()));
  }
}

}  // namespace lockstep::search
