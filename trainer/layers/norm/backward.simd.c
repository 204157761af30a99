/* With g the gradient at the norm proper, n items a channel and u = (x - mean) * precision, the
 * bias has the gradient sum(g), the weight has sum(g u), and an item with so many copies has
 * scale * (g - copies * (sum(g) + u sum(g u)) / n). */
#include "trainer/layers/norm/sweep.h"

TC_INLINE tc_vf load_gradient(const sweep *s, size_t k, size_t c)
{
    return rectify_after(s, tc_vf_load(s->flow.output_gradient + k), k, c);
}

TC_INLINE void add_gradients(tc_vf sums[2], const sweep *s, size_t k, size_t c, size_t sample)
{
    (void)sample;
    tc_vf gradient = load_gradient(s, k, c);
    tc_fetch_ahead(s->flow.output_gradient + k);
    tc_fetch_ahead(s->sources + k);
    sums[0] += gradient;
    sums[1] = tc_vf_mul_add(gradient, load_source(s, k) - tc_vf_load(s->own.mean + c), sums[1]);
}

TC_INLINE void sum_part(sweep *s, size_t first, size_t end)
{
    clear_part(s);
    add_samples(add_gradients, s, s->output, first, end);
}

static void sum_parts(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    specialise(sum_part, data, first, end);
}

/* Updates the parameters, and turns the two sums into a line in x - mean: the gradient that each
 * item gets through the batch's statistics. */
static void use_sums(const sweep *s)
{
    const tc_layer *layer = s->layer;
    size_t channels = layer->input.channels;
    float *levels = s->sums, *tilts = s->sums + s->pitch;
    for (size_t c = 0; c < channels; c += LANES)
        tc_vf_store(tilts + c, tc_vf_load(tilts + c) * tc_vf_load(s->own.precision + c));
    const tc_update *update = s->pass->update;
    if (update) {
        tc_isa isa = layer->capacity.engine.isa;
        tc_apply_gradient(&layer->parameters[TC_NORM_WEIGHT], 0, channels, tilts, update, isa);
        tc_apply_gradient(&layer->parameters[TC_NORM_BIAS], 0, channels, levels, update, isa);
    }
    float share = -1 / population(s);
    for (size_t c = 0; c < channels; c += LANES) {
        tc_vf factor = tc_vf_load(s->own.scale + c) * share;
        tc_vf_store(levels + c, tc_vf_load(levels + c) * factor);
        tc_vf_store(tilts + c, tc_vf_load(tilts + c) * factor * tc_vf_load(s->own.precision + c));
    }
    repeat_channels(levels, s);
    repeat_channels(tilts, s);
}

TC_INLINE tc_vf through_statistics(const sweep *s, tc_vf item, size_t c)
{
    return tc_vf_mul_add(item - tc_vf_load(s->own.mean + c),
                         tc_vf_load(s->sums + s->pitch + c) * s->copies,
                         tc_vf_load(s->sums + c) * s->copies);
}

TC_INLINE tc_vf through_output(const sweep *s, size_t k, size_t c)
{
    return load_gradient(s, k, c) * tc_vf_load(s->own.scale + c);
}

TC_INLINE void spread_rows(const sweep *s, size_t sample)
{
    size_t width = s->input.width, floats = s->input.rows * width;
    for (size_t row = sample * floats; row < (sample + 1) * floats; row += width)
        for (size_t c = 0; c < width; c += LANES) {
            size_t k = row + c;
            tc_vf gradient = through_output(s, k, c) + through_statistics(s, load_source(s, k), c);
            if (s->before)
                gradient = rectify(s, gradient, tc_vf_load(s->deciding_sources + k));
            tc_store_within(s->flow.input_gradient + k, gradient, width - c);
            tc_fetch_ahead(s->flow.output_gradient + k);
            tc_fetch_ahead(s->sources + k);
            tc_fetch_ahead(s->flow.input_gradient + k);
        }
}

TC_INLINE void spread_window(const void *data, tc_window_place place)
{
    const sweep *s = data;
    tc_window items = tc_load_window(s->flow.input, place);
    tc_window gradients =
        tc_give_winner(through_output(s, place.output, place.channel), load_keys(s, place));
    TC_EACH_CORNER (k) {
        gradients.at[k] += through_statistics(s, items.at[k], place.channel);
        tc_fetch_ahead(s->flow.input + tc_corner_index(place, k));
        tc_fetch_ahead(s->flow.input_gradient + tc_corner_index(place, k));
    }
    tc_store_window(s->flow.input_gradient, gradients, place);
}

TC_INLINE void spread_leftover(const void *data, tc_window_place place)
{
    const sweep *s = data;
    tc_vf gradient = through_statistics(s, tc_vf_load(s->flow.input + place.input), place.channel);
    tc_store_within(s->flow.input_gradient + place.input, gradient, place.room);
}

TC_INLINE void spread_part(sweep *s, size_t first, size_t end)
{
    s->sums = s->layer->scratch; /* the totals */
    for (size_t sample = first; sample < end; sample++) {
        s->copies = copies_of(s, sample);
        if (s->pools) {
            tc_visit_windows(spread_window, s, s->layer->input, sample);
            tc_visit_leftovers(spread_leftover, s, s->layer->input, sample);
        } else {
            spread_rows(s, sample);
        }
    }
}

static void spread_parts(const void *data, size_t first, size_t end, int thread)
{
    (void)thread;
    specialise(spread_part, data, first, end);
}

void TC_KERNEL(tc_norm_backward)(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    sweep s = start_sweep(layer, flow, pass);
    share_parts(sum_parts, &s);
    total_parts(&s, s.output.width);
    use_sums(&s);
    if (flow->input_gradient)
        share_parts(spread_parts, &s);
}
