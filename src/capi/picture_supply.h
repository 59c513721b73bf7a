// The pictures that clients fetch from a context. Any thread may fetch.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>

#include "capi/chroma_mark.h"
#include "capi/picture_structs.h"
#include "lockstep/device.h"

namespace lockstep::capi {

// Limits how many pictures the client holds, which slows a decoding thread down to the pace of scoring.
// Pictures in flight do not count, since the engine limits those itself, so the pool cannot deadlock.
class HostSupply : public std::enable_shared_from_this<HostSupply> {
 public:
  // If a device is given, the pictures' memory is pinned.
  HostSupply(const Format& format, unsigned count, const DeviceHandle& device);

  Loan fetch();

  // Frees the spare pictures, and makes waiting and later fetches fail.
  void close();

 private:
  void give_back();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<PicturePool> pool_;
  unsigned available_;
};

// Supplies pictures to a client that has attached a GPU. Fetching never waits for scoring.
class DeviceSupply {
 public:
  enum class Kind { kDevice, kHost, kPinned };

  DeviceSupply(const Format& format, Kind kind, const DeviceHandle& device);

  const Format& format() const { return pool_.format(); }
  Loan fetch();

  // From now on, device pictures are fetched with a mark on their chroma, until a few pairs have had it
  // written.
  void watch_chroma();
  bool lacks_chroma(const Picture& reference, const Picture& distorted);

 private:
  Kind kind_;
  DeviceHandle device_;
  PicturePool pool_;
  std::optional<ChromaMark> mark_;
  // Setting this flag publishes `mark_` to the fetching threads.
  std::atomic<bool> watching_ = false;
  int whole_pairs_ = 0;
};

}  // namespace lockstep::capi
