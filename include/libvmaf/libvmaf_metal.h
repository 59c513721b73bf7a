/* Scoring on Apple's GPUs with Metal; an addition of VMAFx. Functions return 0 or a negative errno, and
 * -ENOSYS in a build without Metal. This back end has not yet run on a Mac: check yours with `vmaf parity
 * --backend metal`. */
#ifndef LIBVMAF_LIBVMAF_METAL_H
#define LIBVMAF_LIBVMAF_METAL_H

#include <stdint.h>

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafMetalState VmafMetalState;

typedef struct VmafMetalConfiguration {
  int device_index; /* -1 is the first device */
  int flags;        /* 0 */
} VmafMetalConfiguration;

typedef struct VmafMetalExternalHandles {
  uintptr_t device;        /* an id<MTLDevice>; 0 is the queue's, or else the first device */
  uintptr_t command_queue; /* an id<MTLCommandQueue> of that device; 0 makes one */
} VmafMetalExternalHandles;

/* 1 if this build has Metal, else 0. It touches no driver. */
VMAF_EXPORT int vmaf_metal_available(void);

/* Prints a line per device on stdout, and returns their number. */
VMAF_EXPORT int vmaf_metal_list_devices(void);

/* Gives -ENODEV without an Apple GPU of family 7 (M1) or later, and -EINVAL if the index is too large. */
VMAF_EXPORT int vmaf_metal_state_init(VmafMetalState** state, VmafMetalConfiguration cfg);

/* The same on the caller's device and queue, which it retains. */
VMAF_EXPORT int vmaf_metal_state_init_external(VmafMetalState** state, VmafMetalExternalHandles handles);

/* Moves every metric of the context to that GPU, unless gpumask or VMAF_BACKEND says otherwise. Call it
 * before the first picture. */
VMAF_EXPORT int vmaf_metal_import_state(VmafContext* vmaf, VmafMetalState* state);

/* Frees the state and sets it to NULL; either may be NULL. Contexts that have imported it go on working. */
VMAF_EXPORT void vmaf_metal_state_free(VmafMetalState** state);

/* Copies Y, U or V (`plane` 0, 1 or 2) of a 4:2:0 IOSurfaceRef, on the GPU; the surface is free on return.
 * `w` and `h` are the luma size. The surface's own pixel format (NV12, P010 or 8-bit planar) says where the
 * samples lie, and `bpc` must agree with it. The first call fixes the format. Gives -EBUSY if 64 other
 * indices wait to be read, and -EIO if the surface cannot be locked. */
VMAF_EXPORT int vmaf_metal_picture_import(VmafMetalState* state, uintptr_t iosurface, unsigned plane,
                                          unsigned w, unsigned h, unsigned bpc, int is_ref, unsigned index);

/* Returns once no imported surface is in use, which is at once. */
VMAF_EXPORT int vmaf_metal_wait_compute(VmafMetalState* state);

/* Scores the pair imported under `index`: as 4:2:0 if both have three planes, and as 4:0:0 if both have luma
 * alone and no metric reads chroma. Anything else is -EINVAL. Flush with vmaf_read_pictures(vmaf, NULL, NULL,
 * 0). */
VMAF_EXPORT int vmaf_metal_read_imported_pictures(VmafContext* vmaf, unsigned index);

#ifdef __cplusplus
}
#endif

#endif
