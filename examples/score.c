/* Scores two raw 8-bit 4:2:0 files of even size through the C API.
 *
 *   cc score.c $(pkg-config --cflags --libs libvmaf)
 *   ./a.out REF.yuv DIS.yuv WIDTH HEIGHT [MODEL]
 */
#include <libvmaf/libvmaf.h>
#include <stdlib.h>

/* The library has already printed the reason. */
static void check(int result) {
  if (result < 0) exit(EXIT_FAILURE);
}

/* Returns 0, and no picture, at the end of the file. */
static int read_picture(FILE* file, VmafPicture* picture, unsigned width, unsigned height) {
  check(vmaf_picture_alloc(picture, VMAF_PIX_FMT_YUV420P, 8, width, height));
  for (int plane = 0; plane < 3; plane++) {
    for (unsigned y = 0; y < picture->h[plane]; y++) {
      char* row = (char*)picture->data[plane] + y * picture->stride[plane];
      if (fread(row, picture->w[plane], 1, file) == 1) continue;
      vmaf_picture_unref(picture);
      return 0;
    }
  }
  return 1;
}

int main(int argc, char** argv) {
  FILE* reference_file = argc >= 5 ? fopen(argv[1], "rb") : NULL;
  FILE* distorted_file = argc >= 5 ? fopen(argv[2], "rb") : NULL;
  if (!reference_file || !distorted_file) {
    fprintf(stderr, "usage, with two readable files: %s REF.yuv DIS.yuv WIDTH HEIGHT [MODEL]\n", argv[0]);
    return EXIT_FAILURE;
  }
  const unsigned width = strtoul(argv[3], NULL, 10);
  const unsigned height = strtoul(argv[4], NULL, 10);

  VmafContext* vmaf;
  VmafModel* model;
  check(vmaf_init(&vmaf, (VmafConfiguration){.log_level = VMAF_LOG_LEVEL_INFO, .n_threads = 4}));
  check(vmaf_model_load(&model, &(VmafModelConfig){0}, argc > 5 ? argv[5] : "vmaf_v0.6.1"));
  check(vmaf_use_features_from_model(vmaf, model));

  unsigned frames = 0;
  VmafPicture reference;
  VmafPicture distorted;
  while (read_picture(reference_file, &reference, width, height) &&
         read_picture(distorted_file, &distorted, width, height)) {
    check(vmaf_read_pictures(vmaf, &reference, &distorted, frames++)); /* takes both pictures */
  }
  vmaf_picture_unref(&reference); /* left over if the distorted file is the shorter */
  check(vmaf_read_pictures(vmaf, NULL, NULL, 0));

  double mean;
  check(vmaf_score_pooled(vmaf, model, VMAF_POOL_METHOD_MEAN, &mean, 0, frames - 1));
  printf("%f\n", mean);

  vmaf_model_destroy(model);
  check(vmaf_close(vmaf));
  fclose(reference_file);
  fclose(distorted_file);
  return EXIT_SUCCESS;
}
