#include "core/output/safetensors.h"

#include <jansson.h>
#include <stdint.h>

#include "core/runtime/memory.h"

enum { WIDEST_ITEM = 8 };

static json_t *describe(const tc_tensor *tensor, size_t start)
{
    json_t *shape = json_array();
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        if (json_array_append_new(shape, json_integer((json_int_t)tensor->sizes[axis])) != 0) {
            json_decref(shape);
            return NULL;
        }
    }
    size_t end = start + tc_tensor_bytes(tensor);
    return json_pack("{s:s,s:o,s:[I,I]}", "dtype", tc_tensor_type_name(tensor->type), "shape",
                     shape, "data_offsets", (json_int_t)start, (json_int_t)end);
}

/* Takes the value. */
static tc_status add(json_t *object, const char *key, json_t *value, tc_context *context)
{
    bool repeated = json_object_get(object, key) != NULL;
    if (json_object_set_new(object, key, value) == 0 && !repeated)
        return TC_OK;
    return tc_fail(context, TC_BAD_INPUT, "'%.80s' cannot be saved: it %s", key,
                   repeated ? "comes twice" : "has text that is not UTF-8");
}

static tc_status build_header(json_t *header, const tc_tensor_list *list, const size_t *order,
                              tc_context *context)
{
    json_t *metadata = json_object();
    TC_TRY(add(header, "__metadata__", metadata, context));
    for (size_t i = 0; i < list->metadata_count; i++)
        TC_TRY(add(metadata, list->metadata[i].key, json_string(list->metadata[i].value), context));
    for (size_t i = 0, start = 0; i < list->tensor_count; i++) {
        const tc_tensor *tensor = &list->tensors[order[i]];
        TC_TRY(add(header, tensor->name, describe(tensor, start), context));
        start += tc_tensor_bytes(tensor);
    }
    return TC_OK;
}

static int add_to_text(const char *bytes, size_t count, void *text)
{
    tc_text_add_bytes(text, bytes, count);
    return 0;
}

/* The header is padded with spaces, so that the data are aligned. */
static tc_status write_header(tc_file *file, const json_t *header, tc_context *context)
{
    tc_text text = {0};
    text.failed |= json_dump_callback(header, add_to_text, &text, JSON_COMPACT) != 0;
    tc_text_repeat(&text, ' ', -text.length % WIDEST_ITEM);
    uint64_t length = text.length;
    tc_status status = tc_text_status(&text, context);
    if (status == TC_OK)
        status = tc_file_write(file, &length, sizeof length, context);
    if (status == TC_OK)
        status = tc_file_flush_text(file, &text, context);
    tc_text_clear(&text);
    return status;
}

static tc_status write_file(tc_file *file, const char *path, json_t *header, void *room,
                            const tc_tensor_list *list, const size_t *order, tc_context *context)
{
    TC_TRY(build_header(header, list, order, context));
    TC_TRY(tc_file_open(file, path, context));
    TC_TRY(write_header(file, header, context));
    for (size_t i = 0; i < list->tensor_count; i++) {
        const tc_tensor *tensor = &list->tensors[order[i]];
        if (!tensor->data)
            list->fill(room, order[i], list->user);
        TC_TRY(tc_file_write(file, tensor->data ? tensor->data : room, tc_tensor_bytes(tensor),
                             context));
    }
    return tc_file_commit(file, context);
}

tc_status tc_save_safetensors(const char *path, const tc_tensor_list *list, tc_context *context)
{
    size_t *order = tc_allocate(list->tensor_count, sizeof *order, context);
    if (!order)
        return TC_NO_MEMORY;
    size_t placed = 0, largest = 0;
    for (size_t width = WIDEST_ITEM; width > 0; width /= 2)
        for (size_t i = 0; i < list->tensor_count; i++)
            if (tc_tensor_item_bytes(list->tensors[i].type) == width)
                order[placed++] = i;
    for (size_t i = 0; i < list->tensor_count; i++)
        if (!list->tensors[i].data && tc_tensor_bytes(&list->tensors[i]) > largest)
            largest = tc_tensor_bytes(&list->tensors[i]);

    void *room = tc_allocate(largest, 1, context);
    json_t *header = json_object();
    tc_file file = {0};
    tc_status status =
        room ? write_file(&file, path, header, room, list, order, context) : TC_NO_MEMORY;
    tc_file_clear(&file);
    json_decref(header);
    free(room);
    free(order);
    return status;
}
