/* The error of a classifier, from the mass of each class that its decision region must hold.
 *
 * If that mass is at least 1 - ε_k, and class k has a share π_k of the data, the error is at most
 * the sum of π_k ε_k. */
#ifndef TC_ANALYSIS_AUDIT_ERROR_H
#define TC_ANALYSIS_AUDIT_ERROR_H

#include "analysis/audit/audit.h"

#define TC_BEST_CASE SIZE_MAX

/* The first three are rounded up. */
typedef struct {
    double upper;    /* the greatest ε_k, which holds whatever the shares */
    double weighted; /* for the shares that the classes have among the rows */
    double paper;    /* the sum of the ε_k, as in Lemma S2 */
    double observed;
} tc_error_bound;

/* For an audit of margins, at one case; or at TC_BEST_CASE, where each class takes its own best. */
tc_error_bound tc_audit_error(const tc_audit *audit, size_t index);

/* A guess among the classes does as well. */
static inline bool tc_error_is_vacuous(const tc_error_bound *bound, const tc_audit *audit)
{
    return bound->upper >= 1 - 1 / (double)audit->classes.count;
}

#endif
