#include "capi/picture_structs.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "core/fail.h"

namespace lockstep::capi {
namespace {

// The order is that of VmafPixelFormat, from VMAF_PIX_FMT_YUV420P on.
constexpr std::array kChromas{Chroma::k420, Chroma::k422, Chroma::k444, Chroma::k400};

struct LoanRegistry {
  // The registry is never destroyed, since a picture that the client leaks may belong to a GPU context that
  // is gone when the process exits.
  static LoanRegistry& instance() {
    static auto* const registry = new LoanRegistry;
    return *registry;
  }

  std::mutex mutex;
  uintptr_t serial = 0;
  std::unordered_map<const VmafRef*, Loan> loans;
};

Picture find_loan(const VmafPicture& lent, std::string_view role) {
  LoanRegistry& registry = LoanRegistry::instance();
  const std::scoped_lock lock(registry.mutex);
  const auto found = registry.loans.find(lent.ref);
  if (found == registry.loans.end())
    fail("the {} picture was not made by this library, or has been released", role);
  return found->second.picture;
}

// Planes in the client's own memory cannot be checked.
bool overruns(const Plane& plane, const Format& format, int index, const Picture& original) {
  const Plane& whole = original.plane(index);
  const auto size = static_cast<uintptr_t>(whole.pitch * original.format().plane_height(index));
  const uintptr_t first = reinterpret_cast<uintptr_t>(plane.data) - reinterpret_cast<uintptr_t>(whole.data);
  const uintptr_t last =
      first + static_cast<uintptr_t>(plane.pitch) * std::max(format.plane_height(index) - 1, 0);
  return first < size &&
         (last > size || std::max(first, last) + format.plane_width(index) * format.sample_bytes() > size);
}

}  // namespace

Format to_format(VmafPixelFormat pixel_format, unsigned depth, unsigned width, unsigned height) {
  const unsigned chroma = static_cast<unsigned>(pixel_format) - VMAF_PIX_FMT_YUV420P;
  if (chroma >= kChromas.size()) fail("{} is not a pixel format", static_cast<int>(pixel_format));
  const auto to_int = [](unsigned value) { return static_cast<int>(std::min<unsigned>(value, INT_MAX)); };
  const Format format{to_int(width), to_int(height), to_int(depth), kChromas.at(chroma)};
  format.check();
  return format;
}

VmafPicture lend(Loan loan) {
  const Format& format = loan.picture.format();
  VmafPicture lent{};
  lent.pix_fmt = static_cast<VmafPixelFormat>(
      VMAF_PIX_FMT_YUV420P + (std::ranges::find(kChromas, format.chroma) - kChromas.begin()));
  lent.bpc = format.depth;
  for (int plane = 0; plane < format.planes(); ++plane) {
    lent.w[plane] = format.plane_width(plane);
    lent.h[plane] = format.plane_height(plane);
    lent.stride[plane] = loan.picture.plane(plane).pitch;
    lent.data[plane] = loan.picture.plane(plane).data;
  }
  LoanRegistry& registry = LoanRegistry::instance();
  const std::scoped_lock lock(registry.mutex);
  lent.ref = reinterpret_cast<VmafRef*>(++registry.serial);
  lent.priv = lent.ref;
  registry.loans.emplace(lent.ref, std::move(loan));
  return lent;
}

Picture picture_of(const VmafPicture& lent, std::string_view role) {
  Picture original = find_loan(lent, role);
  const Format format = to_format(lent.pix_fmt, lent.bpc, lent.w[0], lent.h[0]);
  std::array<Plane, 3> planes{};
  bool changed = format != original.format();
  for (int index = 0; index < format.planes(); ++index) {
    const Plane& plane = planes.at(index) = {static_cast<std::byte*>(lent.data[index]), lent.stride[index]};
    if (overruns(plane, format, index, original)) {
      fail("plane {} of the {} picture is larger than it was allocated", index, role);
    }
    changed |= plane.data != original.plane(index).data || plane.pitch != original.plane(index).pitch;
  }
  if (!changed) return original;
  if (!original.on_host())
    fail("the {} picture is in device memory, so its fields must stay as they were", role);
  return {format, planes, std::make_shared<Picture>(std::move(original))};
}

bool end_loan(VmafPicture& lent) {
  LoanRegistry& registry = LoanRegistry::instance();
  std::unique_lock lock(registry.mutex);
  const auto loan = registry.loans.extract(lent.ref);
  lock.unlock();
  lent = {};
  return !loan.empty();
}

}  // namespace lockstep::capi
