/* What a layer declares, and what it is handed. A layer is one tc_layer_kind, and one row here. */
#ifndef TC_TRAINER_LAYERS_LAYER_H
#define TC_TRAINER_LAYERS_LAYER_H

#include "trainer/extent.h"
#include "trainer/network/engine.h"
#include "trainer/network/update.h"

typedef struct tc_layer_kind tc_layer_kind;

/* Rectifiers and maxima are part of the norm beside them, which saves passes over the data. */
typedef enum { TC_RECTIFY_NEVER, TC_RECTIFY_BEFORE, TC_RECTIFY_AFTER } tc_rectifier;

/* Each kind reads the fields that name it. */
typedef struct {
    const tc_layer_kind *kind;
    size_t outputs;         /* linear, convolution: the channels that come out; both add a bias */
    size_t window, padding; /* convolution: a square kernel with a stride of 1, and zeros around */
    tc_rectifier rectifier; /* norm */
    float slope;            /* norm: the rectifier's, below zero */
    float chance;           /* dropout: that an item is dropped */
    /* norm: the maximum of each 2 by 2 window follows, without an odd row or column */
    bool pools;
} tc_layer_spec;

/* What stays fixed for the life of a network. */
typedef struct {
    tc_engine engine;
    size_t most_samples; /* in one pass */
    bool learns;         /* backward passes will be made */
    bool replays;        /* so will passes of TC_PASS_REPLAY */
} tc_capacity;

typedef enum {
    TC_PASS_EVALUATE, /* norms use their running statistics, and nothing is dropped */
    TC_PASS_TRAIN,    /* norms use the batch's statistics, and track them */
    /* Repeats the last training pass on nearby inputs, with its choices frozen: each rectifier's
     * side, each maximum's place, and what was dropped. Nothing is tracked. The network is then
     * smooth, so a difference of two replays gives second derivatives. */
    TC_PASS_REPLAY
} tc_pass_kind;

typedef struct {
    tc_pass_kind kind;
    size_t count;
    /* Unless NULL, sample i stands for copies[i] equal samples, and each gradient with respect to
     * it is the sum over them. Not for networks with dropout. */
    const float *copies;
    uint64_t noise;          /* the seed of this pass's dropout */
    const tc_update *update; /* backward only; NULL leaves the parameters' gradients out */
} tc_pass;

/* A layer's arrays for one pass. Each can be read TC_SLACK_FLOATS past its end, where there may be
 * anything, and none overlaps another, but see `works_in_place`. Going backward changes only
 * `input_gradient`, so it can be repeated; it follows the forward pass of the same kind, which is
 * never TC_PASS_EVALUATE. */
enum { TC_SLACK_FLOATS = 64 };
typedef struct {
    const float *input;
    float *output;
    const float *deciding_input; /* in a replay, the training pass's input; else `input` */
    const float *output_gradient;
    float *input_gradient; /* NULL if it is not wanted */
} tc_flow;

enum { TC_MAX_LAYER_PARAMETERS = 4 };

typedef struct {
    tc_layer_spec spec;
    tc_capacity capacity;
    size_t position; /* in its network */
    tc_extent input;

    /* Set by `plan`. */
    tc_extent output;
    tc_parameter parameters[TC_MAX_LAYER_PARAMETERS]; /* name ("weight"), shape and start */
    size_t parameter_count;
    size_t kept_floats, scratch_floats;
    /* Going backward, it reads its `output`; it allows `input_gradient` to be the same array as
     * `input`, which saves fetching another. */
    bool reads_output, works_in_place;
    tc_share_task *forward_task, *backward_task; /* if it uses the passes of tasks.h */

    /* Both start on a cache line. `kept` starts as zeros and is the layer's own; `scratch` is
     * shared with the other layers, so it holds nothing from one call to the next. */
    float *kept, *scratch;
} tc_layer;

/* Neither pass allocates or fails. */
typedef void tc_layer_pass(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass);

struct tc_layer_kind {
    tc_status (*plan)(tc_layer *layer, tc_context *context);
    tc_layer_pass *forward, *backward;
};

/* clang-format off */
#define TC_LAYERS(ROW) \
    ROW(linear)       /* on samples of one pixel */ \
    ROW(convolution) \
    ROW(norm)         /* batch norm of each channel, with its rectifier and maximum */ \
    ROW(tanh) \
    ROW(average_pool) /* over the whole image */ \
    ROW(dropout) \
    /* the end */
/* clang-format on */

#define TC_DECLARE_LAYER(name) extern const tc_layer_kind tc_##name##_layer;
TC_LAYERS(TC_DECLARE_LAYER)

#endif
