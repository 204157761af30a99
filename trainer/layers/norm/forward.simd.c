#include "trainer/layers/norm/sweep.h"

static const float EPSILON = 1e-5F, MOMENTUM = 0.1F;

/* Sums are taken around a guess at the mean, and taken again if that proves to be more than four
 * deviations off. So no more than four bits of a variance cancel. */
enum { GUESS_PIXELS = 4, MOST_CANCELLING = 16, MOST_ROUNDS = 3 };

TC_INLINE void add_moments(tc_vf sums[2], tc_vf offset, float copies)
{
    tc_vf weighted = offset * copies;
    sums[0] += weighted;
    sums[1] = tc_vf_mul_add(weighted, offset, sums[1]);
}

TC_INLINE void read_item(tc_vf sums[2], const sweep *s, size_t k, size_t c, size_t sample)
{
    add_moments(sums, load_source(s, k) - tc_vf_load(s->own.mean + c), copies_of(s, sample));
    tc_fetch_ahead(s->sources + k);
}

/* Sums start at -0, since the compiler may leave out adding to that, though not to 0. */
TC_INLINE void read_window(const void *data, tc_window_place place)
{
    const sweep *s = data;
    tc_window items = tc_load_window(s->flow.input, place);
    tc_vf winner = tc_take_winner(items, load_keys(s, place)), sums[2] = {-(tc_vf){0}, {0}};
    TC_EACH_CORNER (k) {
        add_moments(sums, items.at[k] - tc_vf_load(s->own.mean + place.channel), 1);
        tc_fetch_ahead(s->flow.input + tc_corner_index(place, k));
    }
    add_to_part(s, place.channel, sums, s->copies);
    tc_store_within(s->own.winners + place.output, winner, place.room);
}

TC_INLINE void read_leftover(const void *data, tc_window_place place)
{
    const sweep *s = data;
    tc_vf offset =
        tc_vf_load(s->flow.input + place.input) - tc_vf_load(s->own.mean + place.channel);
    tc_vf sums[2] = {-(tc_vf){0}, {0}};
    if (place.room < LANES)
        offset = tc_vf_select(tc_lane_numbers() < (int)place.room, offset, (tc_vf){0});
    add_moments(sums, offset, 1);
    add_to_part(s, place.channel, sums, s->copies);
}

TC_INLINE void read_part(sweep *s, size_t first, size_t end)
{
    clear_part(s);
    if (!s->pools) {
        add_samples(read_item, s, s->input, first, end);
        return;
    }
    for (size_t sample = first; sample < end; sample++) {
        s->copies = copies_of(s, sample);
        tc_visit_windows(read_window, s, s->layer->input, sample);
        tc_visit_leftovers(read_leftover, s, s->layer->input, sample);
    }
}

static void read_parts(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    specialise(read_part, data, first, end);
}

/* The lanes that read_parts adds to. */
static size_t width_read(const sweep *s)
{
    if (!s->pools)
        return s->input.width;
    return tc_windows_are_paired(s->layer->input) ? LANES : s->layer->input.channels;
}

TC_INLINE void write_part(sweep *s, size_t first, size_t end)
{
    size_t width = s->output.width, floats = s->output.rows * width;
    for (size_t row = first * floats; row < end * floats; row += width)
        for (size_t c = 0; c < width; c += LANES) {
            size_t k = row + c;
            tc_vf item = rectify_after(s, normalise(&s->own, c, load_source(s, k)), k, c);
            tc_store_within(s->flow.output + k, item, width - c);
            tc_fetch_ahead(s->sources + k);
            tc_fetch_ahead(s->flow.output + k);
        }
}

static void write_parts(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    specialise(write_part, data, first, end);
}

static void guess_means(const sweep *s)
{
    tc_extent input = s->layer->input;
    size_t pixels = s->pass->count * input.height * input.width;
    for (size_t c = 0; c < input.channels; c += LANES) {
        tc_vf sum = {0};
        for (size_t k = 0; k < GUESS_PIXELS; k++) {
            size_t at = pixels * (2 * k + 1) / (2 * GUESS_PIXELS + 3) * input.channels + c;
            sum += s->before ? load_source(s, at) : tc_vf_load(s->flow.input + at);
        }
        tc_store_within(s->own.mean + c, sum / (float)GUESS_PIXELS, input.channels - c);
    }
}

/* Corrects the means, and turns the second sums into variances. Tells whether those are sound. */
static bool settle_moments(const sweep *s, float items)
{
    bool sound = true;
    for (size_t c = 0; c < s->layer->input.channels; c += LANES) {
        tc_vf shift = tc_vf_load(s->sums + c) / items, cancelled = shift * shift;
        tc_vf variance =
            tc_vf_max((tc_vf){0}, tc_vf_load(s->sums + s->pitch + c) / items - cancelled);
        tc_vf_store(s->own.mean + c, tc_vf_load(s->own.mean + c) + shift);
        tc_vf_store(s->sums + s->pitch + c, variance);
        sound &= !tc_vf_mask_bits(cancelled > (variance + EPSILON) * (float)MOST_CANCELLING);
    }
    return sound;
}

static void track(float *running, const float *values, float factor, size_t channels)
{
    for (size_t c = 0; c < channels; c += LANES)
        tc_store_within(running + c,
                        tc_vf_load(running + c) * (1 - MOMENTUM) +
                            tc_vf_load(values + c) * (MOMENTUM * factor),
                        channels - c);
}

/* Sets the means and returns the variances. */
static const float *measure(const sweep *s)
{
    float items = population(s);
    guess_means(s);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        repeat_channels(s->own.mean, s);
        share_parts(read_parts, s);
        total_parts(s, width_read(s));
        if (settle_moments(s, items))
            break;
    }
    const float *variances = s->sums + s->pitch;
    if (s->pass->kind == TC_PASS_TRAIN) {
        const tc_parameter *parameters = s->layer->parameters;
        size_t channels = s->layer->input.channels;
        track(parameters[TC_NORM_MEAN].values, s->own.mean, 1, channels);
        track(parameters[TC_NORM_VARIANCE].values, variances, items > 1 ? items / (items - 1) : 1,
              channels);
    }
    return variances;
}

static const float *recall(const sweep *s)
{
    if (s->pools)
        share_parts(read_parts, s);
    memcpy(s->own.mean, s->layer->parameters[TC_NORM_MEAN].values, s->pitch * sizeof(float));
    return s->layer->parameters[TC_NORM_VARIANCE].values;
}

static void set_directions(const sweep *s)
{
    for (size_t c = 0; c < s->layer->input.channels; c += LANES) {
        tc_vf weight = tc_vf_load(s->layer->parameters[TC_NORM_WEIGHT].values + c);
        tc_vf_store(s->own.direction + c,
                    __builtin_convertvector((weight < 0) - (weight > 0), tc_vf));
    }
    repeat_channels(s->own.direction, s);
}

static void set_map(const sweep *s, const float *variances)
{
    const tc_parameter *parameters = s->layer->parameters;
    for (size_t c = 0; c < s->layer->input.channels; c += LANES) {
        tc_vf precision = 1 / tc_vf_sqrt(tc_vf_load(variances + c) + EPSILON);
        tc_vf_store(s->own.precision + c, precision);
        tc_vf_store(s->own.scale + c,
                    precision * tc_vf_load(parameters[TC_NORM_WEIGHT].values + c));
        tc_vf_store(s->own.bias + c, tc_vf_load(parameters[TC_NORM_BIAS].values + c));
    }
    repeat_channels(s->own.mean, s);
    repeat_channels(s->own.scale, s);
    repeat_channels(s->own.bias, s);
}

void TC_KERNEL(tc_norm_forward)(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    sweep s = start_sweep(layer, flow, pass);
    if (layer->spec.pools)
        set_directions(&s);
    set_map(&s, pass->kind == TC_PASS_EVALUATE ? recall(&s) : measure(&s));
    share_parts(write_parts, &s);
}
