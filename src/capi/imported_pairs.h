// Frames between their import from a decoder's memory and the call that scores them.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>

#include "core/fail.h"

namespace lockstep::capi {

// `Half` is what an API keeps of one frame, such as a Picture. The caller does the locking.
template <class Half>
class ImportedPairs {
 public:
  explicit ImportedPairs(size_t most_waiting) : most_waiting_(most_waiting) {}

  bool has(uint32_t index) const { return waiting_.contains(index); }

  // Throws, with the code EBUSY, if the index is new and the limit of waiting frames has been reached.
  void check_room(uint32_t index) const {
    if (waiting_.size() < most_waiting_ || has(index)) return;
    fail(std::errc::device_or_resource_busy,
         "frame {}: {} imported frames wait to be read, from frame {} on, and no more may; call the back "
         "end's "
         "read_imported_pictures function first",
         index, waiting_.size(), waiting_.begin()->first);
  }

  // Returns the slot for one frame of a pair. It is empty until the caller fills it.
  std::optional<Half>& half(uint32_t index, bool is_reference) {
    check_room(index);
    return waiting_[index].at(is_reference ? 0 : 1);
  }

  // Returns the reference and then the distorted frame. Throws unless both were imported.
  std::array<Half, 2> pair(uint32_t index) const {
    const auto found = waiting_.find(index);
    if (found == waiting_.end()) fail("frame {}: nothing was imported under this index", index);
    const auto& [reference, distorted] = found->second;
    if (!reference) fail("frame {}: the reference half of the pair was not imported", index);
    if (!distorted) fail("frame {}: the distorted half of the pair was not imported", index);
    return {*reference, *distorted};
  }

  void erase(uint32_t index) { waiting_.erase(index); }

 private:
  size_t most_waiting_;
  std::map<uint32_t, std::array<std::optional<Half>, 2>> waiting_;
};

}  // namespace lockstep::capi
