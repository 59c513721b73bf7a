/* Prints the layouts and constants of the C API, as a C99 compiler sees them. */
#include <libvmaf/libvmaf.h>
#include <libvmaf/libvmaf_cuda.h>
#include <libvmaf/libvmaf_hip.h>
#include <libvmaf/libvmaf_metal.h>
#include <libvmaf/libvmaf_sycl.h>
#include <libvmaf/libvmaf_vulkan.h>
#include <libvmaf/version.h>

#define SIZE(type) printf("%s: %zu bytes\n", #type, sizeof(type))
#define FIELD(type, name) \
  printf("  %s at %zu, %zu bytes\n", #name, offsetof(type, name), sizeof(((type*)0)->name))
#define VALUE(name) printf("%s = %d\n", #name, name)

static void print_imports(void) {
  SIZE(VmafCudaFrame);
  FIELD(VmafCudaFrame, data);
  FIELD(VmafCudaFrame, stride);
  FIELD(VmafCudaFrame, interleaved);
  FIELD(VmafCudaFrame, w);
  FIELD(VmafCudaFrame, h);
  FIELD(VmafCudaFrame, bpc);
  FIELD(VmafCudaFrame, shift);
  FIELD(VmafCudaFrame, pix_fmt);
  SIZE(VmafVulkanConfiguration);
  FIELD(VmafVulkanConfiguration, device_index);
  FIELD(VmafVulkanConfiguration, enable_validation);
  FIELD(VmafVulkanConfiguration, max_outstanding_frames);
  SIZE(VmafVulkanExternalHandles);
  FIELD(VmafVulkanExternalHandles, instance);
  FIELD(VmafVulkanExternalHandles, physical_device);
  FIELD(VmafVulkanExternalHandles, device);
  FIELD(VmafVulkanExternalHandles, queue);
  FIELD(VmafVulkanExternalHandles, queue_family_index);
  FIELD(VmafVulkanExternalHandles, api_version);
  SIZE(VmafVulkanPictureConfiguration);
  FIELD(VmafVulkanPictureConfiguration, pic_prealloc_method);
  SIZE(VmafVulkanSharedDevice);
  FIELD(VmafVulkanSharedDevice, get_instance_proc_addr);
  FIELD(VmafVulkanSharedDevice, enabled_features);
  FIELD(VmafVulkanSharedDevice, lock_queue);
  FIELD(VmafVulkanSharedDevice, unlock_queue);
  FIELD(VmafVulkanSharedDevice, opaque);
  SIZE(VmafVulkanImage);
  FIELD(VmafVulkanImage, format);
  FIELD(VmafVulkanImage, usage);
  FIELD(VmafVulkanImage, create_flags);
  FIELD(VmafVulkanImage, layout);
  FIELD(VmafVulkanImage, queue_family);
  FIELD(VmafVulkanImage, semaphore);
  FIELD(VmafVulkanImage, wait_value);
  FIELD(VmafVulkanImage, signal_value);
  SIZE(VmafVulkanFrame);
  FIELD(VmafVulkanFrame, image_count);
  FIELD(VmafVulkanFrame, x);
  FIELD(VmafVulkanFrame, y);
  FIELD(VmafVulkanFrame, w);
  FIELD(VmafVulkanFrame, h);
  FIELD(VmafVulkanFrame, bpc);
  FIELD(VmafVulkanFrame, shift);
  FIELD(VmafVulkanFrame, pix_fmt);
  VALUE(VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_NONE);
  VALUE(VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_HOST);
  VALUE(VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_DEVICE);
}

int main(void) {
  print_imports();
  SIZE(VmafConfiguration);
  FIELD(VmafConfiguration, log_level);
  FIELD(VmafConfiguration, n_threads);
  FIELD(VmafConfiguration, n_subsample);
  FIELD(VmafConfiguration, cpumask);
  FIELD(VmafConfiguration, gpumask);
  SIZE(VmafPictureConfiguration);
  FIELD(VmafPictureConfiguration, pic_params.w);
  FIELD(VmafPictureConfiguration, pic_params.h);
  FIELD(VmafPictureConfiguration, pic_params.bpc);
  FIELD(VmafPictureConfiguration, pic_params.pix_fmt);
  FIELD(VmafPictureConfiguration, pic_cnt);
  SIZE(VmafPicture);
  FIELD(VmafPicture, pix_fmt);
  FIELD(VmafPicture, bpc);
  FIELD(VmafPicture, w);
  FIELD(VmafPicture, h);
  FIELD(VmafPicture, stride);
  FIELD(VmafPicture, data);
  FIELD(VmafPicture, ref); /* NOLINT(bugprone-sizeof-expression): the size of the pointer is meant */
  FIELD(VmafPicture, priv);
  SIZE(VmafModelConfig);
  FIELD(VmafModelConfig, name);
  FIELD(VmafModelConfig, flags);
  SIZE(VmafModelCollectionScore);
  FIELD(VmafModelCollectionScore, type);
  FIELD(VmafModelCollectionScore, bootstrap.bagging_score);
  FIELD(VmafModelCollectionScore, bootstrap.stddev);
  FIELD(VmafModelCollectionScore, bootstrap.ci.p95.lo);
  FIELD(VmafModelCollectionScore, bootstrap.ci.p95.hi);
  SIZE(VmafHipConfiguration);
  FIELD(VmafHipConfiguration, device_index);
  FIELD(VmafHipConfiguration, flags);
  SIZE(VmafMetalConfiguration);
  FIELD(VmafMetalConfiguration, device_index);
  FIELD(VmafMetalConfiguration, flags);
  SIZE(VmafMetalExternalHandles);
  FIELD(VmafMetalExternalHandles, device);
  FIELD(VmafMetalExternalHandles, command_queue);
  SIZE(VmafCudaConfiguration);
  FIELD(VmafCudaConfiguration, cu_ctx);
  SIZE(VmafCudaPictureConfiguration);
  FIELD(VmafCudaPictureConfiguration, pic_params.w);
  FIELD(VmafCudaPictureConfiguration, pic_params.h);
  FIELD(VmafCudaPictureConfiguration, pic_params.bpc);
  FIELD(VmafCudaPictureConfiguration, pic_params.pix_fmt);
  FIELD(VmafCudaPictureConfiguration, pic_prealloc_method);

  VALUE(VMAF_API_VERSION_MAJOR);
  VALUE(VMAF_API_VERSION_MINOR);
  VALUE(VMAF_API_VERSION_PATCH);
  VALUE(VMAF_LOG_LEVEL_NONE);
  VALUE(VMAF_LOG_LEVEL_ERROR);
  VALUE(VMAF_LOG_LEVEL_WARNING);
  VALUE(VMAF_LOG_LEVEL_INFO);
  VALUE(VMAF_LOG_LEVEL_DEBUG);
  VALUE(VMAF_OUTPUT_FORMAT_NONE);
  VALUE(VMAF_OUTPUT_FORMAT_XML);
  VALUE(VMAF_OUTPUT_FORMAT_JSON);
  VALUE(VMAF_OUTPUT_FORMAT_CSV);
  VALUE(VMAF_OUTPUT_FORMAT_SUB);
  VALUE(VMAF_POOL_METHOD_UNKNOWN);
  VALUE(VMAF_POOL_METHOD_MIN);
  VALUE(VMAF_POOL_METHOD_MAX);
  VALUE(VMAF_POOL_METHOD_MEAN);
  VALUE(VMAF_POOL_METHOD_HARMONIC_MEAN);
  VALUE(VMAF_POOL_METHOD_NB);
  VALUE(VMAF_PIX_FMT_UNKNOWN);
  VALUE(VMAF_PIX_FMT_YUV420P);
  VALUE(VMAF_PIX_FMT_YUV422P);
  VALUE(VMAF_PIX_FMT_YUV444P);
  VALUE(VMAF_PIX_FMT_YUV400P);
  VALUE(VMAF_MODEL_FLAGS_DEFAULT);
  VALUE(VMAF_MODEL_FLAG_DISABLE_CLIP);
  VALUE(VMAF_MODEL_FLAG_ENABLE_TRANSFORM);
  VALUE(VMAF_MODEL_FLAG_DISABLE_TRANSFORM);
  VALUE(VMAF_MODEL_COLLECTION_SCORE_UNKNOWN);
  VALUE(VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP);
  VALUE(VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_NONE);
  VALUE(VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE);
  VALUE(VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST);
  VALUE(VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED);
  SIZE(VmafSyclConfiguration);
  FIELD(VmafSyclConfiguration, device_index);
  FIELD(VmafSyclConfiguration, enable_profiling);
  SIZE(VmafSyclPictureConfiguration);
  FIELD(VmafSyclPictureConfiguration, pic_params.pix_fmt);
  FIELD(VmafSyclPictureConfiguration, pic_prealloc_method);
  VALUE(VMAF_SYCL_PICTURE_PREALLOCATION_METHOD_NONE);
  VALUE(VMAF_SYCL_PICTURE_PREALLOCATION_METHOD_DEVICE);
  VALUE(VMAF_SYCL_PICTURE_PREALLOCATION_METHOD_HOST);
  return 0;
}
