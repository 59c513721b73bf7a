/* Scoring with SYCL, as in VMAFx. Functions return 0 or a negative errno, and -ENOSYS in a build without
 * SYCL. Use a state, and the contexts that have imported it, from one thread at a time. */
#ifndef LIBVMAF_LIBVMAF_SYCL_H
#define LIBVMAF_LIBVMAF_SYCL_H

#include <stddef.h>

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafSyclState VmafSyclState;

typedef struct VmafSyclConfiguration {
  int device_index; /* as vmaf_sycl_list_devices numbers them; -1 is the first */
  int enable_profiling;
} VmafSyclConfiguration;

enum VmafSyclPicturePreallocationMethod {
  VMAF_SYCL_PICTURE_PREALLOCATION_METHOD_NONE,   /* you send pictures of vmaf_picture_alloc */
  VMAF_SYCL_PICTURE_PREALLOCATION_METHOD_DEVICE, /* device USM */
  VMAF_SYCL_PICTURE_PREALLOCATION_METHOD_HOST    /* host USM */
};

typedef struct VmafSyclPictureConfiguration {
  struct {
    unsigned w, h;
    unsigned bpc;
    enum VmafPixelFormat pix_fmt;
  } pic_params;
  enum VmafSyclPicturePreallocationMethod pic_prealloc_method;
} VmafSyclPictureConfiguration;

/* Prints a line per device to stdout, GPUs before the CPU device, and returns how many there are. */
VMAF_EXPORT int vmaf_sycl_list_devices(void);

/* Gives -ENODEV if there is no runtime or device. All USM belongs to the platform's default context. */
VMAF_EXPORT int vmaf_sycl_state_init(VmafSyclState** sycl_state, VmafSyclConfiguration cfg);

/* Moves every metric of the context to that device, unless gpumask or VMAF_BACKEND says otherwise. Call it
 * before the first picture. */
VMAF_EXPORT int vmaf_sycl_import_state(VmafContext* vmaf, VmafSyclState* sycl_state);

/* Frees the state and sets the pointer to NULL. A context keeps what it still needs. */
VMAF_EXPORT void vmaf_sycl_state_free(VmafSyclState** sycl_state);

/* Fixes the format and the memory of the pictures to fetch. Import a state first. A second call gives -EBUSY.
 */
VMAF_EXPORT int vmaf_sycl_preallocate_pictures(VmafContext* vmaf, VmafSyclPictureConfiguration cfg);

/* Takes a picture for vmaf_read_pictures. It has only luma, and its samples are stale. Wait for your own
 * queue to fill it before you hand it over. Without a pool it is an ordinary picture in the first frame's
 * format. */
VMAF_EXPORT int vmaf_sycl_picture_fetch(VmafContext* vmaf, VmafPicture* pic);

/* Gives the imported state two frame buffers, for the reference and the distorted frame. They are 4:2:0, and
 * replace any that it had. The calls from here to vmaf_flush_sycl need them. */
VMAF_EXPORT int vmaf_sycl_init_frame_buffers(VmafContext* vmaf, unsigned w, unsigned h, unsigned bpc);

/* Their luma in device USM, for you to fill: rows without padding, samples in the low bits. The addresses
 * stay the same. Either argument may be NULL. */
VMAF_EXPORT int vmaf_sycl_get_frame_buffers(VmafContext* vmaf, void** ref, void** dis);

/* Fills one with luma from host memory, which is free on return. `pitch` is in bytes. */
VMAF_EXPORT int vmaf_sycl_upload_plane(VmafSyclState* sycl_state, const void* src, unsigned pitch, int is_ref,
                                       unsigned w, unsigned h, unsigned bpc);

/* Fills one with the luma and chroma of an NV12 or P010 surface, which is free on return. Linear, Y-tiled and
 * Tile 4 surfaces stay on the GPU if Level Zero imports their DMA-BUF; all others are mapped and uploaded. */
VMAF_EXPORT int vmaf_sycl_import_va_surface(VmafSyclState* sycl_state, void* va_display, unsigned va_surface,
                                            int is_ref, unsigned w, unsigned h, unsigned bpc);

/* This always returns -ENOSYS, since the SYCL back end is not built for Windows. */
VMAF_EXPORT int vmaf_sycl_import_d3d11_surface(VmafSyclState* sycl_state, void* d3d11_device,
                                               void* d3d11_texture, unsigned subresource, int is_ref,
                                               unsigned w, unsigned h, unsigned bpc);

/* Copies both buffers on the device and starts scoring them, without waiting for the scores. It refuses a
 * buffer whose last filling failed, and luma alone if a metric reads chroma. */
VMAF_EXPORT int vmaf_read_pictures_sycl(VmafContext* vmaf, unsigned index);

/* Returns once the buffers may be overwritten, which is as soon as vmaf_read_pictures_sycl has returned. */
VMAF_EXPORT int vmaf_sycl_wait_compute(VmafContext* vmaf);

/* The same as vmaf_read_pictures(vmaf, NULL, NULL, 0). */
VMAF_EXPORT int vmaf_flush_sycl(VmafContext* vmaf);

/* Maps a DMA-BUF as a device pointer; you keep `fd`. Gives -ENOTSUP unless the device's driver is Level Zero
 * and offers it. Freeing the state frees what is still mapped. */
VMAF_EXPORT int vmaf_sycl_dmabuf_import(VmafSyclState* sycl_state, int fd, size_t size, void** ptr);
VMAF_EXPORT void vmaf_sycl_dmabuf_free(VmafSyclState* sycl_state, void* ptr);

/* Times, on the device's clock, each kernel that is submitted from now on. */
VMAF_EXPORT int vmaf_sycl_profiling_enable(VmafSyclState* sycl_state);
VMAF_EXPORT void vmaf_sycl_profiling_disable(VmafSyclState* sycl_state);

/* A table of the timed kernels, complete after the flush: on stdout, or as a string to release with free().
 */
VMAF_EXPORT void vmaf_sycl_profiling_print(VmafSyclState* sycl_state);
VMAF_EXPORT int vmaf_sycl_profiling_get_string(VmafSyclState* sycl_state, char** output);

#ifdef __cplusplus
}
#endif

#endif
