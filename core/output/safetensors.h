/* The safetensors format: a little-endian 64-bit length, a JSON header that long, and raw data. */
#ifndef TC_CORE_OUTPUT_SAFETENSORS_H
#define TC_CORE_OUTPUT_SAFETENSORS_H

#include "core/output/file.h"
#include "core/tensor.h"

/* Both must be UTF-8. */
typedef struct {
    const char *key, *value;
} tc_metadata;

typedef struct {
    const tc_tensor *tensors;
    size_t tensor_count;
    const tc_metadata *metadata;
    size_t metadata_count;
    /* Writes out tensors[index], if its `data` is NULL, just before it is needed. Tensors are not
     * asked for in order: those with wider items come first, so that all are aligned. */
    void (*fill)(void *room, size_t index, void *user);
    void *user;
} tc_tensor_list;

/* Replaces the file atomically. */
tc_status tc_save_safetensors(const char *path, const tc_tensor_list *list, tc_context *context);

#endif
