/* Planar pictures. Functions return 0 or a negative errno, and any thread may call them. */
#ifndef LIBVMAF_PICTURE_H
#define LIBVMAF_PICTURE_H

#include <stddef.h>

#include "macros.h"

#ifdef __cplusplus
extern "C" {
#endif

enum VmafPixelFormat {
  VMAF_PIX_FMT_UNKNOWN,
  VMAF_PIX_FMT_YUV420P,
  VMAF_PIX_FMT_YUV422P,
  VMAF_PIX_FMT_YUV444P,
  VMAF_PIX_FMT_YUV400P /* luma alone: the other planes are NULL, and their sizes 0 */
};

typedef struct VmafRef VmafRef;

/* The arrays are in the order Y, Cb, Cr. */
typedef struct VmafPicture {
  enum VmafPixelFormat pix_fmt;
  unsigned bpc;        /* 8 to 16 bits; above 8 a sample is a uint16_t whose unused high bits are 0 */
  unsigned w[3], h[3]; /* subsampled sizes round down */
  ptrdiff_t stride[3]; /* in bytes */
  void* data[3];
  VmafRef* ref; /* the library's */
  void* priv;   /* the library's */
} VmafPicture;

/* Overwrites *pic with a zero-filled picture whose rows are aligned to 32 bytes. Memory is recycled, so a
 * call per frame is cheap. A side may be 1 to 32768, and the area up to 2^28. */
VMAF_EXPORT int vmaf_picture_alloc(VmafPicture* pic, enum VmafPixelFormat pix_fmt, unsigned bpc, unsigned w,
                                   unsigned h);

/* Gives the picture back and zeroes *pic. On a zeroed struct it only returns -EINVAL. */
VMAF_EXPORT int vmaf_picture_unref(VmafPicture* pic);

#ifdef __cplusplus
}
#endif

#endif
