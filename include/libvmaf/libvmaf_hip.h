/* Scoring on AMD's GPUs with HIP; an addition of VMAFx. Functions return 0 or a negative errno, and -ENOSYS
 * in a build without HIP. The runtime is opened on first use, and the thread's current device is left as it
 * is. */
#ifndef LIBVMAF_LIBVMAF_HIP_H
#define LIBVMAF_LIBVMAF_HIP_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafHipState VmafHipState;

typedef struct VmafHipConfiguration {
  int device_index; /* -1 is the first device */
  int flags;        /* 0 */
} VmafHipConfiguration;

/* 1 if this build has HIP, else 0. It touches no driver. */
VMAF_EXPORT int vmaf_hip_available(void);

/* Prints a line per device on stdout, and returns their number. */
VMAF_EXPORT int vmaf_hip_list_devices(void);

/* Gives -ENODEV if there is no runtime or device, and -EINVAL if the index is too large. */
VMAF_EXPORT int vmaf_hip_state_init(VmafHipState** state, VmafHipConfiguration cfg);

/* Moves every metric of the context to that GPU, unless gpumask or VMAF_BACKEND says otherwise. Call it
 * before the first picture, then send ordinary pictures. */
VMAF_EXPORT int vmaf_hip_import_state(VmafContext* vmaf, VmafHipState* state);

/* Frees the state and sets it to NULL; either may be NULL. Contexts that have imported it go on working. */
VMAF_EXPORT void vmaf_hip_state_free(VmafHipState** state);

#ifdef __cplusplus
}
#endif

#endif
