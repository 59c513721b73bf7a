/* Options of a metric, as pairs of strings. Functions return 0 or a negative errno. */
#ifndef LIBVMAF_FEATURE_H
#define LIBVMAF_FEATURE_H

#include "macros.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafFeatureDictionary VmafFeatureDictionary;

/* Copies the pair into *dict, which is created if it is NULL. An equal key is replaced. */
VMAF_EXPORT int vmaf_feature_dictionary_set(VmafFeatureDictionary** dict, const char* key, const char* val);

/* Frees *dict, which may be NULL, and sets it to NULL. Not for a dictionary that another call has consumed.
 */
VMAF_EXPORT int vmaf_feature_dictionary_free(VmafFeatureDictionary** dict);

#ifdef __cplusplus
}
#endif

#endif
