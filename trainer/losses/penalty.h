/* Penalties on a batch of codes. A penalty is one tc_penalty_kind, and one row here. They need no
 * model: plain arrays come in and go out. */
#ifndef TC_TRAINER_LOSSES_PENALTY_H
#define TC_TRAINER_LOSSES_PENALTY_H

#include "core/metric/space.h"
#include "trainer/losses/rows.h"
#include "trainer/network/engine.h"

/* Each kind reads `codes`, and the fields that name it. */
typedef struct {
    tc_rows codes;           /* at least one */
    tc_rows inputs;          /* signature: one for each code */
    double input_scale;      /* signature: divides the inputs' distances; 0 for their greatest */
    double code_scale;       /* signature: divides the codes' distances */
    size_t sub_batch;        /* connectivity: the codes are runs of so many */
    double beta;             /* connectivity */
    const uint32_t *classes; /* the class-wise kinds: one for each code */
} tc_penalty_input;

typedef struct {
    /* Set by the caller. */
    double weight;        /* multiplies both gradients, but not the value */
    float *code_gradient; /* is added to, unless it is NULL */
    tc_edge *edges;       /* room for two edges a code */

    /* Set by `measure`. The value is not finite if a code or its distance to another is not. */
    double value, scale_gradient;
    /* Edges join rows of the batch, and their lengths are not scaled. `signature` gives the inputs'
     * spanning tree and then the codes'; `connectivity` gives that of each sub-batch in turn. */
    size_t edge_count;
} tc_penalty_output;

typedef struct {
    /* Reads only the sizes. The scratch also serves for fewer codes. */
    tc_status (*plan)(size_t *scratch_bytes, const tc_penalty_input *input, tc_context *context);
    /* Neither allocates nor fails. */
    void (*measure)(tc_penalty_output *output, const tc_penalty_input *input, void *scratch,
                    const tc_engine *engine);
} tc_penalty_kind;

/* docs/models.md has the formulas. */
/* clang-format off */
#define TC_PENALTIES(ROW) \
    ROW(signature)        /* of topological autoencoders */ \
    ROW(connectivity)     /* of topologically densified classifiers */ \
    ROW(covariance)       /* the entries off the diagonal */ \
    ROW(variance) \
    ROW(class_covariance) \
    ROW(class_variance) \
    /* the end */
/* clang-format on */

#define TC_DECLARE_PENALTY(name) extern const tc_penalty_kind tc_##name##_penalty;
TC_PENALTIES(TC_DECLARE_PENALTY)

#endif
