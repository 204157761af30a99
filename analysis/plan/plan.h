/* How large must a subsample be to stay within epsilon of the whole space, but for a given risk? A
 * subsample fails if its d_B or d_H, as computed in doubles, exceeds epsilon. */
#ifndef TC_ANALYSIS_PLAN_PLAN_H
#define TC_ANALYSIS_PLAN_PLAN_H

#include "analysis/plan/confirm.h"
#include "analysis/subsample/trials.h"

typedef enum { TC_PLAN_BOTTLENECK, TC_PLAN_HAUSDORFF } tc_plan_target;

typedef struct {
    tc_plan_target target;
    int dim; /* of the diagrams that d_B compares */
    uint64_t seed;
} tc_plan_options;

typedef struct {
    /* The question. */
    double epsilon;            /* not negative */
    tc_plan_standard standard; /* settled */

    /* The least m that the union bound over balls certifies. For d_B without the triangle
     * inequality, it is the whole space. */
    size_t certified;
    tc_confirmed_size sampled; /* at most `certified` */
} tc_plan;

/* Answers each question as if it were the only one, but shares the work.
 * Long work is announced by notes, with an estimate of its time. */
tc_status tc_make_plans(tc_plan *plans, size_t count, const tc_space *space,
                        const tc_plan_options *options, tc_context *context);

#endif
