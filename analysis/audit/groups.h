/* Each class cut into disjoint groups of b rows, and the spanning tree of each group. Groups that
 * shared rows would not be independent, so the rows left over go unused. */
#ifndef TC_ANALYSIS_AUDIT_GROUPS_H
#define TC_ANALYSIS_AUDIT_GROUPS_H

#include "analysis/audit/classes.h"

/* Starts as {0}. */
typedef struct {
    size_t b, count;
    tc_span *spans;  /* the groups of each class */
    double *lengths; /* b - 1 a group; infinite where a matrix leaves a group apart */
} tc_groups;

/* For b >= 2. Refuses a class of fewer than b rows. */
tc_status tc_groups_init(tc_groups *groups, const tc_classes *classes, size_t b,
                         tc_context *context);
void tc_groups_clear(tc_groups *groups);

static inline double *tc_group_lengths(const tc_groups *groups, size_t group)
{
    return groups->lengths + group * (groups->b - 1);
}

#endif
