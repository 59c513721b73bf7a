/* Marks the functions that the library exports. */
#ifndef LIBVMAF_MACROS_H
#define LIBVMAF_MACROS_H

#if defined(__GNUC__)
#define VMAF_EXPORT __attribute__((visibility("default")))
#else
#define VMAF_EXPORT
#endif

#endif
