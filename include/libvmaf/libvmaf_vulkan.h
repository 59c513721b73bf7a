/* Scoring with Vulkan, on a device of the library's or on yours, of host pictures or of images where they
 * lie. Functions return 0 or a negative errno, and -ENOSYS in a build without Vulkan. Handles and
 * enumerations are plain integers, so no Vulkan header is needed. Work is submitted only inside your calls,
 * on their thread. */
#ifndef LIBVMAF_LIBVMAF_VULKAN_H
#define LIBVMAF_LIBVMAF_VULKAN_H

#include <stdint.h>

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafVulkanState VmafVulkanState;

typedef struct VmafVulkanConfiguration {
  int device_index;                /* negative is the first */
  int enable_validation;           /* loads Khronos's validation layer, which must be installed */
  unsigned max_outstanding_frames; /* pairs that may be imported and not yet read; 0 is 4, and at most 8 */
} VmafVulkanConfiguration;

typedef struct VmafVulkanExternalHandles {
  uintptr_t instance;
  uintptr_t physical_device;
  uintptr_t device;
  uintptr_t queue;
  uint32_t queue_family_index;
  uint32_t api_version; /* that the instance was made for: 1.2 or later, or 0 */
} VmafVulkanExternalHandles;

enum VmafVulkanPicturePreallocationMethod {
  VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_NONE,  /* you send pictures of vmaf_picture_alloc */
  VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_HOST,  /* as from vmaf_picture_alloc */
  VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_DEVICE /* the same in a mapped buffer, which saves a copy */
};

typedef struct VmafVulkanPictureConfiguration {
  struct {
    unsigned w, h;
    unsigned bpc;
    enum VmafPixelFormat pix_fmt;
  } pic_params;
  enum VmafVulkanPicturePreallocationMethod pic_prealloc_method;
} VmafVulkanPictureConfiguration;

/* 1 if this build has the back end, else 0. It touches no driver. */
VMAF_EXPORT int vmaf_vulkan_available(void);

/* Prints a line for each device with a compute queue, and returns their number. */
VMAF_EXPORT int vmaf_vulkan_list_devices(void);

/* Gives -ENODEV if there is no device or it lacks a feature, and -EINVAL for an index too large. */
VMAF_EXPORT int vmaf_vulkan_state_init(VmafVulkanState** state, VmafVulkanConfiguration cfg);

/* Runs on your device and queue, which must outlive the state, its contexts and their pictures. No other
 * thread may use the queue during a call of this library. You must have enabled shaderInt64,
 * storageBuffer8BitAccess, storageBuffer16BitAccess, scalarBlockLayout, timelineSemaphore and
 * bufferDeviceAddress. */
VMAF_EXPORT int vmaf_vulkan_state_init_external(VmafVulkanState** state, VmafVulkanExternalHandles handles);

/* 0 for NULL. */
VMAF_EXPORT unsigned vmaf_vulkan_state_max_outstanding_frames(const VmafVulkanState* state);

/* Moves every metric of the context to that device, whatever gpumask says. It must precede any picture. */
VMAF_EXPORT int vmaf_vulkan_import_state(VmafContext* vmaf, VmafVulkanState* state);

/* Waits, frees the state and sets it to NULL. Either pointer may be NULL. */
VMAF_EXPORT void vmaf_vulkan_state_free(VmafVulkanState** state);

/* Fixes the format and the memory of the pictures to fetch. Import a state first. A second pool is -EBUSY. */
VMAF_EXPORT int vmaf_vulkan_preallocate_pictures(VmafContext* vmaf, VmafVulkanPictureConfiguration cfg);

/* Takes a picture for vmaf_read_pictures. Without a pool it is a new one like those read so far. */
VMAF_EXPORT int vmaf_vulkan_picture_fetch(VmafContext* vmaf, VmafPicture* pic);

/* Queues a copy of an image, to start when the timeline semaphore, if not 0, reaches the value. The image
 * needs TRANSFER_SRC usage, must be concurrent or belong to the queue's family, and gets its layout back.
 * Nothing is signalled. Samples lie in the high bits of X6 and X4 formats and in the low bits of others.
 * A multi-planar vk_format brings chroma too; any other only luma, which a metric that reads chroma refuses.
 * vk_format 0 stands for the luma of a decoder's output: multi-planar, with samples in the high bits.
 * The first image fixes w, h and bpc, which is 8, 10, 12 or 16. */
VMAF_EXPORT int vmaf_vulkan_import_image(VmafVulkanState* state, uintptr_t vk_image, uint32_t vk_format,
                                         uint32_t vk_layout, uintptr_t vk_semaphore,
                                         uint64_t vk_semaphore_value, unsigned w, unsigned h, unsigned bpc,
                                         int is_ref, unsigned index);

/* Blocks until no imported image is in use. */
VMAF_EXPORT int vmaf_vulkan_wait_compute(VmafVulkanState* state);

/* Scores the pair imported under that index. Images of vmaf_vulkan_import_image are free when it returns.
 * Flush with vmaf_read_pictures(vmaf, NULL, NULL, 0). */
VMAF_EXPORT int vmaf_vulkan_read_imported_pictures(VmafContext* vmaf, unsigned index);

/* The rest are Lockstep's additions. */

typedef struct VmafVulkanSharedDevice {
  VmafVulkanExternalHandles handles;
  uintptr_t get_instance_proc_addr; /* your loader's vkGetInstanceProcAddr; 0 is the system's */
  const void* enabled_features;     /* the VkPhysicalDeviceFeatures2 chain that made the device, or NULL */
  void (*lock_queue)(void* opaque); /* called around each use of the queue; both or neither may be NULL */
  void (*unlock_queue)(void* opaque);
  void* opaque;
} VmafVulkanSharedDevice;

/* Like vmaf_vulkan_state_init_external, for a queue that other threads use too. Gives -ENODEV, and names the
 * feature, if one that is needed is not enabled. */
VMAF_EXPORT int vmaf_vulkan_state_init_shared(VmafVulkanState** state, const VmafVulkanSharedDevice* device);

/* The state's device, for making images on it. Take the lock to use its queue. enabled_features is NULL. */
VMAF_EXPORT int vmaf_vulkan_state_device(VmafVulkanState* state, VmafVulkanSharedDevice* device);

typedef struct VmafVulkanImage {
  uintptr_t image;
  uint32_t format;
  uint32_t usage;        /* as created; it needs SAMPLED or TRANSFER_SRC */
  uint32_t create_flags; /* as created */
  uint32_t layout;       /* which it gets back */
  /* VK_QUEUE_FAMILY_IGNORED if it is concurrent, else its owner. Another family than the queue's must have
   * released it, without a change of layout, and gets it back likewise. */
  uint32_t queue_family;
  uintptr_t semaphore;   /* a timeline semaphore, or 0 */
  uint64_t wait_value;   /* the image is read after this */
  uint64_t signal_value; /* signalled when it has been read, unless 0 */
} VmafVulkanImage;

typedef struct VmafVulkanFrame {
  VmafVulkanImage images[3]; /* one multi-planar image; or Y, U and V; or Y and interleaved UV; or Y */
  unsigned image_count;
  unsigned x, y, w, h; /* the part to score, in luma samples */
  unsigned bpc;
  unsigned shift; /* of a sample in its word: 6 for P010, 0 for yuv420p10 */
  enum VmafPixelFormat pix_fmt;
} VmafVulkanFrame;

/* Queues one read of both frames, with chroma if a metric needs it, and does not wait; then call
 * vmaf_vulkan_read_imported_pictures. The frames may share images and semaphores. If it fails, nothing will
 * be signalled. Register models and features first. */
VMAF_EXPORT int vmaf_vulkan_import_frames(VmafContext* vmaf, const VmafVulkanFrame* ref,
                                          const VmafVulkanFrame* dist, unsigned index);

/* All bytes that the state has copied from the host to the device, and back. */
VMAF_EXPORT int vmaf_vulkan_transferred_bytes(const VmafVulkanState* state, uint64_t* to_device,
                                              uint64_t* to_host);

#ifdef __cplusplus
}
#endif

#endif
