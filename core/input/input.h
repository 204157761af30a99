/* The one reader. docs/inputs.md has the formats and the rules.
 *
 * A path is a file, "-" for standard input, "FILE.npz:name", or the name of one of the context's
 * inputs in memory. The format is known from the content, and any of them may be gzipped. A refusal
 * names the file, line, column and cause. Each function replaces its result, which starts as {0}
 * and is left empty on failure. */
#ifndef TC_CORE_INPUT_INPUT_H
#define TC_CORE_INPUT_INPUT_H

#include "core/diagram.h"
#include "core/metric/space.h"

/* Limits, past which the status is TC_LIMIT. */
#define TC_MAX_FILE_BYTES (UINT64_C(4) << 30)
#define TC_MAX_UNPACKED_BYTES (UINT64_C(2) << 30)
enum {
    TC_MAX_INPUT_POINTS = 100000000,
    TC_MAX_INPUT_COLUMNS = 1000000,
    TC_MAX_INPUT_NUMBERS = 1000000000,
    TC_MAX_DIAGRAM_DIM = 1000
};

typedef enum { TC_HEADER_DETECT, TC_HEADER_YES, TC_HEADER_NO } tc_header;

/* Starts as {0}. */
typedef struct {
    size_t count;
    char **names;
} tc_names;

void tc_names_clear(tc_names *names);

/* {0} reads every column but an index and the labels. */
typedef struct {
    const char *columns;      /* names, positions from 1, and ranges: "x,y" or "2:5,7"; or NULL */
    const char *label_column; /* a name or a position; NULL for a column named label(s) or class */
    tc_header header;
    /* If not NULL, gets the name of each column that is read, as it is spelt between any quotes, or
     * none without a header. The caller clears it, even after a failure. */
    tc_names *names;
} tc_table_options;

/* Classes are numbered from 0 in the order of their names: numbers by value, then words by their
 * bytes. Equal numbers, such as 3 and 3.0, are one class. */
typedef struct {
    size_t count;      /* of rows; 0 if the file has no labels */
    uint32_t *classes; /* one a row */
    size_t class_count;
    char **names; /* one a class */
} tc_labels;

void tc_labels_clear(tc_labels *labels);

/* A table of finite numbers, with at least one row and column. `labels` may be NULL. */
tc_status tc_read_array(tc_array *array, tc_labels *labels, const char *path,
                        const tc_table_options *options, tc_context *context);

/* The label column of a table, or its only column. */
tc_status tc_read_labels(tc_labels *labels, const char *path, const tc_table_options *options,
                         tc_context *context);

typedef enum {
    TC_INPUT_UNSTATED, /* points, unless the table looks like a distance matrix: that is refused */
    TC_INPUT_POINTS,
    TC_INPUT_DISTANCE,
    TC_INPUT_LOWER_DISTANCE,
    TC_INPUT_UPPER_DISTANCE,
    TC_INPUT_SPARSE,
    TC_INPUT_BINARY,
    TC_INPUT_DIPHA
} tc_input_kind;

typedef struct {
    tc_input_kind kind;
    tc_metric metric;
    tc_table_options table;
} tc_space_format;

/* A space of at least one point, which may borrow an input in memory. `labels` may be NULL. */
tc_status tc_read_space(tc_space *space, tc_labels *labels, const char *path,
                        const tc_space_format *format, tc_context *context);

/* The bars in the file's order; there may be none. If the file has bars and does not give their
 * dimensions, they are 0 and *has_dimensions is false. */
tc_status tc_read_diagram(tc_diagram *diagram, bool *has_dimensions, const char *path,
                          tc_context *context);

#endif
