/* Scoring with CUDA. Functions return 0 or a negative errno, and -ENOSYS in a build without CUDA.
 * The driver is opened at run time, and no call depends on which CUDA context is current. */
#ifndef LIBVMAF_LIBVMAF_CUDA_H
#define LIBVMAF_LIBVMAF_CUDA_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafCudaState VmafCudaState;

typedef struct VmafCudaConfiguration {
  void* cu_ctx; /* a CUcontext that outlives vmaf_close; NULL is the primary context of device 0 */
} VmafCudaConfiguration;

enum VmafCudaPicturePreallocationMethod {
  VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_NONE,       /* you send pictures of vmaf_picture_alloc */
  VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE,     /* data[] holds CUdeviceptrs; the samples are stale */
  VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST,       /* as from vmaf_picture_alloc */
  VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED /* the same in page-locked memory, which saves a copy */
};

typedef struct VmafCudaPictureConfiguration {
  struct {
    unsigned w, h;
    unsigned bpc;
    enum VmafPixelFormat pix_fmt;
  } pic_params;
  enum VmafCudaPicturePreallocationMethod pic_prealloc_method;
} VmafCudaPictureConfiguration;

/* Gives -EINVAL if there is no driver or device. */
VMAF_EXPORT int vmaf_cuda_state_init(VmafCudaState** cu_state, VmafCudaConfiguration cfg);

/* Moves every metric of the context to that GPU, unless gpumask or VMAF_BACKEND says otherwise. Call it
 * before the first picture. vmaf_close then releases all that the state holds on the GPU. */
VMAF_EXPORT int vmaf_cuda_import_state(VmafContext* vmaf, VmafCudaState* cu_state);

/* Fixes the format and the memory of the pictures to fetch. Import a state first. */
VMAF_EXPORT int vmaf_cuda_preallocate_pictures(VmafContext* vmaf, VmafCudaPictureConfiguration cfg);

/* Takes a picture for vmaf_read_pictures; both of a pair must be in device memory, or neither. Fill a device
 * picture on the legacy default stream: scoring is ordered after that stream, so you need not wait for your
 * copy. If a metric reads chroma and you have written only luma, vmaf_read_pictures refuses the pair. */
VMAF_EXPORT int vmaf_cuda_fetch_preallocated_picture(VmafContext* vmaf, VmafPicture* pic);

/* Frees the state, which may be NULL. Optional once it has been imported. An addition of VMAFx. */
VMAF_EXPORT int vmaf_cuda_state_free(VmafCudaState* cu_state);

/* A frame in device memory, as a decoder leaves it. */
typedef struct VmafCudaFrame {
  const void* data[3]; /* CUdeviceptrs: Y, U and V; or Y and interleaved UV */
  int stride[3];       /* in bytes */
  int interleaved;     /* as NV12 and P010 are */
  unsigned w, h;
  unsigned bpc;
  unsigned shift; /* of a sample in its word: 6 for P010, 0 for yuv420p10 */
  enum VmafPixelFormat pix_fmt;
} VmafCudaFrame;

/* Like vmaf_read_pictures, for frames in the state's context. They are read after the work on the legacy
 * default stream, with chroma if a metric needs it, and are free on return. An addition of Lockstep. */
VMAF_EXPORT int vmaf_cuda_read_frames(VmafContext* vmaf, const VmafCudaFrame* ref, const VmafCudaFrame* dist,
                                      unsigned index);

#ifdef __cplusplus
}
#endif

#endif
