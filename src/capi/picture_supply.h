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

// Limits what the client holds, which slows a decoding thread down to the scoring's pace. The engine limits
// what is in flight by itself, so the pool grows for that and cannot deadlock.
class HostSupply : public std::enable_shared_from_this<HostSupply> {
 public:
  // With a device the memory is pinned.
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

// For a client that has attached a GPU. It never waits for scoring.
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
  std::atomic<bool> watching_ = false;  // publishes mark_ to the fetching threads
  int whole_pairs_ = 0;
};

}  // namespace lockstep::capi
