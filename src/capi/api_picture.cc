// Implements libvmaf/picture.h.
#include <cerrno>

#include "capi/host_cache.h"
#include "capi/logger.h"
#include "capi/picture_structs.h"

using namespace lockstep;
using namespace lockstep::capi;

int vmaf_picture_alloc(VmafPicture* pic, VmafPixelFormat pix_fmt, unsigned bpc, unsigned w, unsigned h) {
  return guarded(__func__, [&] {
    *required(pic, "the picture") = {};
    *pic = lend({.picture = allocate_zeroed_picture(to_format(pix_fmt, bpc, w, h))});
  });
}

int vmaf_picture_unref(VmafPicture* pic) {
  // Releasing an empty picture is not logged, because libaom does so after every vmaf_read_pictures.
  if (pic != nullptr && pic->ref == nullptr) return -EINVAL;
  return guarded(__func__, [&] {
    if (!end_loan(*required(pic, "the picture")))
      fail("the picture was not made by this library, or has been released");
  });
}
