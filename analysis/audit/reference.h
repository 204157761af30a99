/* Reference sets. Each is {f < t}, where f changes no faster than the distance, so that the set
 * grown by lβ lies within {f < t + lβ}. These functions draw f at the rows of each class. */
#ifndef TC_ANALYSIS_AUDIT_REFERENCE_H
#define TC_ANALYSIS_AUDIT_REFERENCE_H

#include "analysis/audit/classes.h"
#include "analysis/audit/draws.h"

#define TC_NO_CLASS UINT32_MAX

/* Vectors in the space of the features, each with the class that it belongs to, or TC_NO_CLASS.
 * Starts as {0}. */
typedef struct {
    tc_array vectors;
    uint32_t *owners;
    double *biases; /* of a classifier */
} tc_reference;

void tc_reference_clear(tc_reference *reference);

/* Refuses a space in which the triangle inequality is not known to hold. */
tc_status tc_check_reference_space(const tc_space *space, tc_context *context);

/* f is the distance to the nearest anchor of the row's class; every class has one. For each anchor,
 * one row that coincides with an anchor is doubted, since it may have been chosen as one. */
tc_status tc_draw_from_anchors(tc_draws *draws, const tc_classes *classes,
                               const tc_reference *anchors, tc_context *context);

/* The one anchor of a class is the mean of a tenth of its rows, and f is drawn at the others. */
tc_status tc_draw_from_means(tc_draws *draws, const tc_classes *classes, tc_context *context);

/* -f is the distance from a row to the boundary of its class's decision region, or 0 outside it.
 * The vectors are weights, exactly one for each class, and the greatest score wins. */
tc_status tc_draw_margins(tc_draws *draws, const tc_classes *classes,
                          const tc_reference *classifier, tc_context *context);

#endif
