#include <stdint.h>

#include "core/input/images/images.h"

enum { SIDE = 32, CHANNELS = 3, IMAGE_BYTES = CHANNELS * SIDE * SIDE, CLASSES = 10 };
enum { RECORD_BYTES = 1 + IMAGE_BYTES };

static tc_npy images_at(const char *data, size_t count, size_t stride)
{
    return (tc_npy){data,
                    {'u', 1, false},
                    .axes = 4,
                    .shape = {count, CHANNELS, SIDE, SIDE},
                    .strides = {stride, (size_t)SIDE * SIDE, SIDE, 1},
                    .rows = count,
                    .columns = IMAGE_BYTES};
}

static tc_image_labels labels_at(const char *data, size_t count, size_t stride)
{
    return (tc_image_labels){.values = {data,
                                        {'u', 1, false},
                                        .axes = 1,
                                        .shape = {count},
                                        .strides = {stride},
                                        .rows = count,
                                        .columns = 1}};
}

bool tc_cifar_is_whole(const tc_text *content)
{
    return content->length % RECORD_BYTES == 0;
}

/* Every record starts with a class, and some byte cannot be text: class 9 is a tab. A file that
 * ends within a record needs more records, to show that it is CIFAR's at all. */
bool tc_is_cifar(const tc_text *content)
{
    enum { CONVINCING_RECORDS = 8 };
    const unsigned char *bytes = (const unsigned char *)content->bytes;
    if (!tc_cifar_is_whole(content) && content->length / RECORD_BYTES < CONVINCING_RECORDS)
        return false;
    for (size_t at = 0; at < content->length; at += RECORD_BYTES)
        if (bytes[at] >= CLASSES)
            return false;
    for (size_t at = 0; at < content->length; at++)
        if (bytes[at] < '\t' || ('\r' < bytes[at] && bytes[at] < ' '))
            return true;
    return false;
}

tc_status tc_cifar_open(tc_npy *images, tc_image_labels *labels, tc_text *content,
                        tc_context *context)
{
    size_t count = content->length / RECORD_BYTES;
    if (!tc_cifar_is_whole(content))
        return tc_fail(context, TC_BAD_INPUT,
                       "looks like a CIFAR-10 batch that is cut off within image %zu", count + 1);
    *images = images_at(content->bytes + 1, count, RECORD_BYTES);
    *labels = labels_at(content->bytes, count, RECORD_BYTES);
    return TC_OK;
}

/* The batches are dictionaries that Python 2 wrote with protocol 2: "labels" is a list of small
 * integers, and "data" an array, whose bytes are the first long string after that key. */
bool tc_is_pickle(const tc_text *content)
{
    return content->length >= 2 && content->bytes[0] == '\x80' && content->bytes[1] >= 2 &&
           content->bytes[1] <= 5;
}

typedef struct {
    char code;
    const char *argument;
    size_t length;
} operation;

static bool is_among(char code, const char *codes)
{
    return code && strchr(codes, code);
}

/* False at the end of the content, and for an operation that no batch has. */
static bool next_operation(operation *next, const char **at, const char *end)
{
    if (*at == end)
        return false;
    char code = *(*at)++;
    size_t length = is_among(code, "\x80KqhU") ? 1
                    : code == 'M'              ? 2
                    : is_among(code, "JrjTX")  ? 4
                                               : 0;
    if (code == 'c') { /* a module and a name, each on a line */
        for (int lines = 0; lines < 2 && length < (size_t)(end - *at); length++)
            lines += (*at)[length] == '\n';
    } else if (length == 0 && !is_among(code, "}](aesutbRN.\x85\x86\x87\x88\x89")) {
        return false;
    }
    if (is_among(code, "UTX") && length <= (size_t)(end - *at)) {
        const char *size = *at;
        *at += length;
        length = (size_t)tc_unpack_number(size, (tc_number_type){'u', length, false});
    }
    if (length > (size_t)(end - *at))
        return false;
    *next = (operation){code, *at, length};
    *at += length;
    return true;
}

static bool spells(operation string, const char *word)
{
    return string.length == strlen(word) && memcmp(string.argument, word, string.length) == 0;
}

tc_status tc_cifar_open_pickle(tc_npy *images, tc_image_labels *labels, tc_text *content,
                               tc_context *context)
{
    enum { NEW_TRUE = 0x88 };
    const char *at = content->bytes, *end = at + content->length;
    char *classes = NULL; /* gathered in place, over the key and the list */
    size_t count = 0;
    bool in_labels = false, in_data = false, of_bytes = false, fortran_order = false;
    operation next = {0}, data = {0};
    while (next_operation(&next, &at, end) && next.code != '.') {
        if (in_data && next.code == 'T') {
            data = next;
            in_data = false;
        } else if (is_among(next.code, "UX")) {
            of_bytes |= in_data && spells(next, "u1");
            in_data |= spells(next, "data");
            in_labels = !classes && spells(next, "labels");
            if (in_labels)
                classes = content->bytes + (next.argument - content->bytes);
        } else if (in_labels && next.code == 'K') {
            classes[count++] = *next.argument;
        } else if (in_data && is_among(next.code, "\x88\x89")) {
            fortran_order = (unsigned char)next.code == NEW_TRUE;
        }
    }
    if (next.code != '.' || at != end || count == 0 || !of_bytes || fortran_order ||
        data.length != count * IMAGE_BYTES)
        return tc_fail(context, TC_BAD_INPUT,
                       "is a Python pickle, but not one whole CIFAR-10 batch; save arrays with "
                       "numpy.save");
    *images = images_at(data.argument, count, IMAGE_BYTES);
    *labels = labels_at(classes, count, 1);
    return TC_OK;
}
