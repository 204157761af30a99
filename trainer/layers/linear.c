/* A fully connected layer. Its weights do not fit in the second-level cache, so each pass goes
 * through them once, block by block, and fetches the next block during this one's arithmetic. */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "core/gemm/pack.h"
#include "core/gemm/panel.h"
#include "trainer/layers/layer.h"

enum { WEIGHT, BIAS };
enum {
    HEIGHT = TC_GEMM_HEIGHT,
    FORWARD_SAMPLES = 192,
    FORWARD_INPUTS = 512,
    BACKWARD_SAMPLES = 256,
    BACKWARD_INPUTS = TC_PACKED_GROUP,
    BACKWARD_OUTPUTS = 256,
    TERMS_A_CYCLE = 24
};

/* A run of samples. */
typedef struct {
    const tc_layer *layer;
    const tc_parameter *weights;
    const tc_gemm_kernel *kernel; /* NULL for the triple loop */
    size_t samples, inputs, outputs;
    tc_flow flow;
    const tc_update *update;
} job;

typedef struct {
    size_t first, count;
} range;

/* What a thread keeps in its cache while it goes backward. */
typedef struct {
    float *gradients;  /* those of a block of outputs, panel by panel */
    float *transposed; /* a block of weights, as a panel whose columns are inputs */
    float *inputs;     /* a line for each input of the block */
    float *tile;       /* the gradient of a few weights */
} workspace;

static size_t samples_of_room(const tc_layer *layer)
{
    return roundup(MIN(layer->capacity.most_samples, BACKWARD_SAMPLES), TC_LINE_FLOATS);
}

static size_t workspace_floats(const tc_layer *layer)
{
    return (size_t)HEIGHT * TC_PACKED_GROUP + (size_t)BACKWARD_OUTPUTS * BACKWARD_INPUTS +
           samples_of_room(layer) * (BACKWARD_INPUTS + HEIGHT + BACKWARD_OUTPUTS);
}

static workspace workspace_of(const tc_layer *layer, int thread)
{
    workspace room = {.tile = layer->scratch + workspace_floats(layer) * (size_t)thread};
    room.transposed = room.tile + (size_t)HEIGHT * TC_PACKED_GROUP;
    room.inputs = room.transposed + (size_t)BACKWARD_OUTPUTS * BACKWARD_INPUTS;
    room.gradients = room.inputs + samples_of_room(layer) * (BACKWARD_INPUTS + HEIGHT);
    return room;
}

static tc_status plan(tc_layer *layer, tc_context *context)
{
    size_t inputs = layer->input.channels, outputs = layer->spec.outputs;
    if (tc_extent_floats(layer->input) != inputs || inputs == 0 || outputs == 0)
        return tc_fail(context, TC_BAD_INPUT, "a linear layer maps one row of numbers to another");
    float spread = 1 / sqrtf((float)inputs);
    layer->output = (tc_extent){1, 1, outputs};
    layer->parameters[WEIGHT] = (tc_parameter){"weight", 2, {outputs, inputs}, .spread = spread};
    layer->parameters[BIAS] = (tc_parameter){"bias", 1, {outputs}, .spread = spread};
    layer->parameter_count = 2;
    if (layer->capacity.learns)
        layer->scratch_floats = workspace_floats(layer) * (size_t)layer->capacity.engine.threads;
    return TC_OK;
}

static job job_of(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    const tc_engine *engine = &layer->capacity.engine;
    return (job){layer,
                 &layer->parameters[WEIGHT],
                 engine->naive ? NULL : TC_SELECT_KERNEL(tc_micro_kernel, engine->isa),
                 pass->count,
                 layer->input.channels,
                 layer->spec.outputs,
                 *flow,
                 pass->update};
}

static size_t cycles_of(const job *self)
{
    return self->samples * self->inputs * roundup(self->outputs, TC_LINE_FLOATS) / TERMS_A_CYCLE;
}

/* The size of nearly equal parts, of at most `most`, which is a multiple of `unit`. */
static size_t even_part(size_t total, size_t most, size_t unit)
{
    return total <= most ? total : roundup(howmany(total, howmany(total, most)), unit);
}

static void fetch_weights(tc_lookahead *ahead, const float *array, tc_panel panel, range inputs)
{
    tc_look_ahead(ahead, array + panel.offset + inputs.first * panel.width,
                  inputs.count * panel.width);
}

/* ---- Forward ---- */

static void forward_block(const job *self, range samples, range panels)
{
    const tc_parameter *weights = self->weights;
    size_t depth = even_part(self->inputs, FORWARD_INPUTS, 1), end = panels.first + panels.count;
    tc_lookahead ahead;
    for (size_t k = 0; k < self->inputs; k += depth) {
        range inputs = {k, MIN(depth, self->inputs - k)};
        range later = {k + inputs.count, MIN(depth, self->inputs - k - inputs.count)};
        tc_operand lines = {self->flow.input + samples.first * self->inputs + k, samples.count,
                            inputs.count, self->inputs, .step = 1};
        for (size_t index = panels.first; index < end; index++) {
            bool last = index + 1 == end;
            ahead.count = ahead.done = 0;
            fetch_weights(&ahead, weights->values,
                          tc_nth_panel(weights, last ? panels.first : index + 1),
                          last ? later : inputs);
            tc_panel panel = tc_nth_panel(weights, index);
            tc_gemm_panel columns = {
                weights->values + panel.offset + k * panel.width, panel.outputs, panel.width,
                k == 0 ? self->layer->parameters[BIAS].values + panel.first : NULL};
            tc_product product = {self->flow.output + samples.first * self->outputs + panel.first,
                                  self->outputs, k > 0};
            tc_multiply_panel(product, &lines, &columns, &ahead, self->kernel);
        }
    }
}

/* An item is one panel for one run of samples. */
static void forward_share(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    const job *self = data;
    size_t panels = tc_panel_count(self->weights);
    size_t run = even_part(self->samples, FORWARD_SAMPLES, HEIGHT);
    while (first < end) {
        size_t sample = first / panels * run;
        range own = {first % panels, MIN(panels - first % panels, end - first)};
        forward_block(self, (range){sample, MIN(run, self->samples - sample)}, own);
        first += own.count;
    }
}

static void forward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    job self = job_of(layer, flow, pass);
    size_t runs = howmany(self.samples, even_part(self.samples, FORWARD_SAMPLES, HEIGHT));
    tc_share(runs * tc_panel_count(self.weights), cycles_of(&self), forward_share, &self,
             &layer->capacity.engine);
}

/* ---- Backward. Each thread has its own inputs, so nothing is summed across threads. ---- */

static void pack(float *panel, size_t width, tc_operand lines, const job *self)
{
    tc_packed packed = {NULL, lines.count, lines.depth, .width = width};
    packed.values = panel;
    TC_SELECT_KERNEL(tc_fill_panels, self->layer->capacity.engine.isa)(&packed, &lines);
}

/* Where the workspace has a panel's output gradients. */
static tc_gemm_panel gradients_of(const job *self, const workspace *room, tc_panel panel)
{
    return (tc_gemm_panel){room->gradients + panel.first % BACKWARD_OUTPUTS * self->samples,
                           panel.width, panel.width, NULL};
}

static void pack_gradients(const job *self, const workspace *room, range panels)
{
    for (size_t index = panels.first; index < panels.first + panels.count; index++) {
        tc_panel panel = tc_nth_panel(self->weights, index);
        pack((float *)gradients_of(self, room, panel).values, panel.width,
             (tc_operand){self->flow.output_gradient + panel.first, panel.outputs, self->samples, 1,
                          self->outputs, NULL},
             self);
    }
}

static void pass_back(const job *self, const workspace *room, range panels, range inputs,
                      tc_lookahead *ahead)
{
    const tc_parameter *weights = self->weights;
    size_t first = panels.first * weights->panel_width, end = inputs.first + inputs.count;
    tc_operand lines = {self->flow.output_gradient + first, self->samples,
                        MIN(BACKWARD_OUTPUTS, self->outputs - first), self->outputs, .step = 1};
    for (size_t k = inputs.first; k < end; k += weights->panel_width) {
        size_t count = MIN(weights->panel_width, end - k), width = roundup(count, weights->lanes);
        for (size_t index = panels.first; index < panels.first + panels.count; index++) {
            tc_panel panel = tc_nth_panel(weights, index);
            pack(room->transposed + (panel.first - first) * width, width,
                 (tc_operand){weights->values + panel.offset + k * panel.width, count,
                              panel.outputs, panel.width, 1, NULL},
                 self);
        }
        tc_product product = {self->flow.input_gradient + k, self->inputs, first > 0};
        tc_multiply_panel(product, &lines, &(tc_gemm_panel){room->transposed, count, width, NULL},
                          ahead, self->kernel);
    }
}

/* The bias is the weight of one more input, which is always 1. */
static void learn(const job *self, const workspace *room, range panels, range inputs,
                  tc_lookahead *ahead)
{
    size_t stride = roundup(self->samples, TC_LINE_FLOATS);
    pack(room->inputs, stride,
         (tc_operand){self->flow.input + inputs.first, self->samples, inputs.count, self->inputs, 1,
                      NULL},
         self);
    size_t line_count = inputs.count + (inputs.first + inputs.count == self->inputs);
    for (size_t k = inputs.count * stride; k < line_count * stride; k++)
        room->inputs[k] = 1;

    tc_isa isa = self->layer->capacity.engine.isa;
    for (size_t index = panels.first; index < panels.first + panels.count; index++) {
        tc_panel panel = tc_nth_panel(self->weights, index);
        tc_gemm_panel gradients = gradients_of(self, room, panel);
        for (size_t k = 0; k < line_count; k += HEIGHT) {
            tc_operand lines = {room->inputs + k * stride, MIN(HEIGHT, line_count - k),
                                self->samples, stride, .step = 1};
            tc_multiply_panel((tc_product){room->tile, panel.width, false}, &lines, &gradients,
                              ahead, self->kernel);
            size_t floats = MIN(HEIGHT, inputs.count - k) * panel.width;
            tc_apply_gradient(self->weights, panel.offset + (inputs.first + k) * panel.width,
                              floats, room->tile, self->update, isa);
            if (k + lines.count > inputs.count)
                tc_apply_gradient(&self->layer->parameters[BIAS], panel.first, panel.width,
                                  room->tile + floats, self->update, isa);
        }
    }
}

static range panels_from(const job *self, size_t first)
{
    size_t left = tc_panel_count(self->weights) - first;
    return (range){first, MIN(BACKWARD_OUTPUTS / self->weights->panel_width, left)};
}

/* The inputs that learn once those of a block have been passed through. Up to five wait for the
 * next block, so that every tile but the last is full. */
static range learners(range own, range block)
{
    size_t end = block.first + block.count,
           first = block.first - (block.first - own.first) % HEIGHT;
    return (range){first,
                   (end == own.first + own.count ? end : end - (end - own.first) % HEIGHT) - first};
}

static void fetch_block(tc_lookahead *ahead, const job *self, range panels, range inputs)
{
    const tc_parameter *weights = self->weights;
    tc_update_kind kind = self->update ? self->update->kind : TC_UPDATE_KEEP;
    ahead->count = ahead->done = 0;
    for (size_t index = panels.first; index < panels.first + panels.count; index++) {
        tc_panel panel = tc_nth_panel(weights, index);
        fetch_weights(ahead, weights->values, panel, inputs);
        if (self->update)
            fetch_weights(ahead, kind == TC_UPDATE_KEEP ? weights->gradient : weights->momentum,
                          panel, inputs);
        if (kind == TC_UPDATE_ADAM)
            fetch_weights(ahead, weights->squares, panel, inputs);
    }
}

/* An item is a cache line of inputs. */
static void backward_share(const void *data, size_t first, size_t end, int thread)
{
    const job *self = data;
    workspace room = workspace_of(self->layer, thread);
    first *= TC_LINE_FLOATS;
    end = MIN(end * TC_LINE_FLOATS, self->inputs);
    range own = {first, end - first}, opening = {first, MIN(BACKWARD_INPUTS, own.count)};
    tc_lookahead ahead;
    for (range panels = panels_from(self, 0), later; panels.count > 0; panels = later) {
        later = panels_from(self, panels.first + panels.count);
        if (self->update)
            pack_gradients(self, &room, panels);
        for (range block = opening, next; block.count > 0; block = next) {
            next.first = block.first + block.count;
            next.count = MIN(BACKWARD_INPUTS, end - next.first);
            fetch_block(&ahead, self, next.count ? panels : later, next.count ? next : opening);
            if (self->flow.input_gradient)
                pass_back(self, &room, panels, block, &ahead);
            if (self->update)
                learn(self, &room, panels, learners(own, block), &ahead);
        }
    }
}

/* A long batch goes in runs, whose gradients are kept until the last. */
static void backward(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    static const tc_update keep = {TC_UPDATE_KEEP};
    job self = job_of(layer, flow, pass);
    size_t run = even_part(pass->count, BACKWARD_SAMPLES, 1);
    bool waits = pass->update && run < pass->count;
    self.update = waits ? &keep : pass->update;
    for (size_t first = 0; first < pass->count; first += run) {
        self.samples = MIN(run, pass->count - first);
        self.flow.input = flow->input + first * self.inputs;
        self.flow.output_gradient = flow->output_gradient + first * self.outputs;
        if (flow->input_gradient)
            self.flow.input_gradient = flow->input_gradient + first * self.inputs;
        tc_share(howmany(self.inputs, TC_LINE_FLOATS), cycles_of(&self), backward_share, &self,
                 &layer->capacity.engine);
    }
    for (size_t k = 0; waits && k < layer->parameter_count; k++)
        tc_apply_kept_gradient(&layer->parameters[k], pass->update, layer->capacity.engine.isa);
}

const tc_layer_kind tc_linear_layer = {plan, forward, backward};
