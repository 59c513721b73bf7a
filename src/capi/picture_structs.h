// Pictures while the client holds them. VmafPicture::ref is a serial number and never an address, so a struct
// that the library did not fill, or a stale copy of one, is refused instead of followed. Thread-safe.
#pragma once

#include <memory>
#include <string_view>

#include "libvmaf/picture.h"
#include "lockstep/picture.h"

namespace lockstep::capi {

// Throws if the pixel format is unknown, or if the size or the depth is beyond the limits.
Format to_format(VmafPixelFormat pixel_format, unsigned depth, unsigned width, unsigned height);

template <class Parameters>
Format to_format(const Parameters& picture) {
  return to_format(picture.pix_fmt, picture.bpc, picture.w, picture.h);
}

struct Loan {
  // The token is released when the client gives the picture up, though scoring may go on. It is declared
  // first, and so released after the picture, so that whoever waits for it finds the picture's memory free.
  std::shared_ptr<const void> token;
  Picture picture;
};

VmafPicture lend(Loan loan);

// Returns the picture as the struct now describes it, since libvmaf lets clients crop it or point it at their
// own planes.
Picture picture_of(const VmafPicture& lent, std::string_view role);

// Zeroes the struct, and returns whether it was on loan.
bool end_loan(VmafPicture& lent);

}  // namespace lockstep::capi
