/* Marks the functions that the library exports. */
#ifndef LIBVMAF_MACROS_H
#define LIBVMAF_MACROS_H

#if defined(_WIN32) && defined(LOCKSTEP_EXPORTS)
#define VMAF_EXPORT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define VMAF_EXPORT __attribute__((visibility("default")))
#else
#define VMAF_EXPORT
#endif

#endif
