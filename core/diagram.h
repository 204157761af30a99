/* A persistence diagram, or barcode. It lives in core so that it can be read and drawn. */
#ifndef TC_CORE_DIAGRAM_H
#define TC_CORE_DIAGRAM_H

#include <stddef.h>
#include <stdint.h>

#include "core/runtime/context.h"

/* Either end may be infinite, and neither is NaN. */
typedef struct {
    int dim;
    double birth, death;
} tc_bar;

/* Starts as {0}. */
typedef struct {
    tc_bar *bars;
    size_t count, capacity;
} tc_diagram;

void tc_diagram_clear(tc_diagram *diagram);
tc_status tc_diagram_add(tc_diagram *diagram, tc_bar bar, tc_context *context);

#define TC_DIAGONAL SIZE_MAX

/* One pair of a matching between two diagrams. */
typedef struct {
    size_t bars[2]; /* an index into each diagram's bars; one may be TC_DIAGONAL */
    double distance;
} tc_match;

/* Starts as {0}. */
typedef struct {
    tc_match *matches;
    size_t count, capacity;
} tc_matching;

void tc_matching_clear(tc_matching *matching);

#endif
