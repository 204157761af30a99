/* Named arrays of any rank, in C order, as a safetensors file holds them. */
#ifndef TC_CORE_TENSOR_H
#define TC_CORE_TENSOR_H

#include <stddef.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "tensors are stored as they lie in memory");

/* float, double and int64_t. */
typedef enum { TC_TENSOR_F32, TC_TENSOR_F64, TC_TENSOR_I64 } tc_tensor_type;

enum { TC_TENSOR_MAX_RANK = 8 };

typedef struct {
    const char *name;
    tc_tensor_type type;
    size_t rank, sizes[TC_TENSOR_MAX_RANK]; /* rank 0 is one number */
    const void *data;                       /* only for writing */
} tc_tensor;

static inline const char *tc_tensor_type_name(tc_tensor_type type)
{
    return type == TC_TENSOR_F32 ? "F32" : type == TC_TENSOR_F64 ? "F64" : "I64";
}

static inline size_t tc_tensor_item_bytes(tc_tensor_type type)
{
    return type == TC_TENSOR_F32 ? 4 : 8;
}

static inline size_t tc_tensor_bytes(const tc_tensor *tensor)
{
    size_t bytes = tc_tensor_item_bytes(tensor->type);
    for (size_t axis = 0; axis < tensor->rank; axis++)
        bytes *= tensor->sizes[axis];
    return bytes;
}

#endif
