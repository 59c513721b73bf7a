/* Telling an HDR model the colour space of its pictures. Lockstep only. */
#ifndef LIBVMAF_LIBVMAF_HDR_H
#define LIBVMAF_LIBVMAF_HDR_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

/* With FFmpeg's names, as av_color_range_name and its kin give them. NULL is "unknown". */
typedef struct VmafSourceColor {
  const char* range;     /* limited or tv, full or pc */
  const char* primaries; /* bt709, bt2020, smpte432 */
  const char* trc;       /* bt709, smpte2084 or pq */
  const char* matrix;    /* bt709, bt2020nc, ictcp */
} VmafSourceColor;

/* Call it before the first picture. Returns 0 or a negative errno, and copies the names. Only a model with a
 * conversion_target reads them: its first picture then fails if one is unknown or not listed above. */
VMAF_EXPORT int vmaf_set_source_colors(VmafContext* vmaf, const VmafSourceColor* ref,
                                       const VmafSourceColor* dist);

#ifdef __cplusplus
}
#endif

#endif
