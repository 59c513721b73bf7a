// Keeps the results of probes between runs. Anything in its folder may be deleted at any time.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "lockstep/error.h"

namespace lockstep::search {

class Cache {
 public:
  // Without a folder, the user's cache folder is used. An empty path turns the cache off.
  Cache(const std::optional<std::string>& folder, WarningSink report);

  // A key must spell out everything that its entry depends on. A damaged entry counts as absent.
  std::optional<nlohmann::json> find(const std::string& key) const;
  void keep(const std::string& key, const nlohmann::json& entry);

 private:
  std::filesystem::path folder_;
  WarningSink report_;
};

}  // namespace lockstep::search
