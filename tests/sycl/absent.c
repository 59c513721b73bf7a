/* In a build without SYCL, its functions say so. */
#include <errno.h>
#include <libvmaf/libvmaf_sycl.h>

int main(void) {
  VmafSyclState* state = NULL;
  const VmafSyclConfiguration configuration = {-1, 0};
  const int results[] = {vmaf_sycl_list_devices(),
                         vmaf_sycl_state_init(&state, configuration),
                         vmaf_sycl_import_state(NULL, state),
                         vmaf_sycl_init_frame_buffers(NULL, 64, 48, 8),
                         vmaf_sycl_import_va_surface(state, NULL, 0, 1, 64, 48, 8),
                         vmaf_read_pictures_sycl(NULL, 0),
                         vmaf_sycl_wait_compute(NULL),
                         vmaf_flush_sycl(NULL)};
  vmaf_sycl_state_free(&state);
  for (size_t i = 0; i < sizeof results / sizeof results[0]; ++i) {
    if (results[i] == -ENOSYS) continue;
    printf("call %zu returned %d\n", i, results[i]);
    return 1;
  }
  return 0;
}
