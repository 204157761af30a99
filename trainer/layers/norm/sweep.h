/* What the two passes of a norm share, for *.simd.c files. */
#ifndef TC_TRAINER_LAYERS_NORM_SWEEP_H
#define TC_TRAINER_LAYERS_NORM_SWEEP_H

#include "trainer/layers/norm/norm.h"
#include "trainer/layers/window.h"

/* Sums stay in registers for a tile of rows. Adding by tile, part and batch also limits rounding.
 */
enum { TILE_ROWS = 16, LEAST_PART_FLOATS = 4096 };

/* A sample as rows of whole pixels: one, or as many as fit in a vector. */
typedef struct {
    size_t rows, width;
} row_shape;

TC_INLINE row_shape rows_of(tc_extent extent)
{
    size_t pixels = extent.height * extent.width, fold = 1;
    for (size_t more = 2; more * extent.channels <= LANES; more++)
        if (pixels % more == 0)
            fold = more;
    return (row_shape){pixels / fold, fold * extent.channels};
}

/* One pass. Tasks work on a copy, which stores cannot alias. */
typedef struct {
    const tc_layer *layer;
    const tc_pass *pass;
    tc_flow flow;
    tc_norm_record own, deciding;
    const float *sources, *deciding_sources; /* the input that each output comes from */
    row_shape input, output;
    size_t pitch, parts, part_samples;
    bool pools;
    bool before; /* the rectifier's place; having none is having a slope of 1 after */
    float slope;
    float *sums; /* two arrays for each part; in a task, those of the part at hand */
    const float *all_copies;
    float copies; /* of the sample at hand */
} sweep;

TC_INLINE sweep start_sweep(const tc_layer *layer, const tc_flow *flow, const tc_pass *pass)
{
    tc_norm_record own = tc_norm_record_of(layer, pass->kind);
    tc_norm_record deciding = tc_norm_record_of(layer, TC_PASS_TRAIN);
    row_shape input = rows_of(layer->input);
    size_t samples = howmany(pass->count, TC_NORM_MOST_PARTS);
    samples = MAX(samples, howmany(TILE_ROWS, input.rows));
    samples = MAX(samples, howmany(LEAST_PART_FLOATS, input.rows * input.width));
    bool pools = layer->spec.pools;
    return (sweep){layer,
                   pass,
                   *flow,
                   own,
                   deciding,
                   .sources = pools ? own.winners : flow->input,
                   .deciding_sources = pools ? deciding.winners : flow->deciding_input,
                   .input = input,
                   .output = pools ? rows_of(layer->output) : input,
                   .pitch = tc_norm_pitch(layer),
                   .parts = howmany(pass->count, samples),
                   .part_samples = samples,
                   .pools = pools,
                   .before = layer->spec.rectifier == TC_RECTIFY_BEFORE,
                   .slope = layer->spec.rectifier == TC_RECTIFY_NEVER ? 1 : layer->spec.slope,
                   .sums = layer->scratch,
                   .all_copies = pass->copies};
}

/* Every sweep takes the same parts to the same threads, whose caches then hold them. */
TC_INLINE void share_parts(tc_share_task *task, const sweep *s)
{
    tc_share(s->parts, s->pass->count * s->input.rows * s->input.width / 4, task, s,
             &s->layer->capacity.engine);
}

/* Does samples `first` to `end` - 1, which are one part. */
typedef void part_work(sweep *s, size_t first, size_t end);

TC_INLINE void work_on_parts(part_work *work, sweep s, size_t first, size_t end)
{
    for (size_t part = first; part < end; part++) {
        s.sums = s.layer->scratch + 2 * part * s.pitch;
        work(&s, part * s.part_samples, MIN((part + 1) * s.part_samples, s.pass->count));
    }
}

/* Inlines `work` three times. Outside replays the compiler then knows the rectifier's place, and
 * that what decides is what it has already loaded. */
TC_INLINE void specialise(part_work *work, const void *data, size_t first, size_t end)
{
    sweep s = *(const sweep *)data;
    if (s.pass->kind == TC_PASS_REPLAY) {
        work_on_parts(work, s, first, end);
        return;
    }
    s.deciding = s.own;
    s.deciding_sources = s.sources;
    s.flow.deciding_input = s.flow.input;
    if (s.before) {
        s.pools = false; /* as `plan` made sure */
        work_on_parts(work, s, first, end);
    } else {
        work_on_parts(work, s, first, end);
    }
}

TC_INLINE float copies_of(const sweep *s, size_t sample)
{
    return s->all_copies ? s->all_copies[sample] : 1;
}

/* How many items each channel has, copies included. */
TC_INLINE float population(const sweep *s)
{
    double samples = s->pass->copies ? 0 : (double)s->pass->count;
    for (size_t k = 0; s->pass->copies && k < s->pass->count; k++)
        samples += s->pass->copies[k];
    return (float)(samples * (double)(s->layer->input.height * s->layer->input.width));
}

/* Multiplying keeps a NaN, even with a slope of zero. */
TC_INLINE tc_vf rectify(const sweep *s, tc_vf item, tc_vf deciding)
{
    return tc_vf_if_greater(deciding, (tc_vf){0}, item, item * s->slope);
}

TC_INLINE tc_vf normalise(const tc_norm_record *record, size_t c, tc_vf item)
{
    return tc_vf_mul_add(item - tc_vf_load(record->mean + c), tc_vf_load(record->scale + c),
                         tc_vf_load(record->bias + c));
}

/* What the norm proper is given. */
TC_INLINE tc_vf load_source(const sweep *s, size_t k)
{
    tc_vf item = tc_vf_load(s->sources + k);
    return s->before ? rectify(s, item, tc_vf_load(s->deciding_sources + k)) : item;
}

TC_INLINE tc_vf rectify_after(const sweep *s, tc_vf item, size_t k, size_t c)
{
    return s->before
               ? item
               : rectify(s, item, normalise(&s->deciding, c, tc_vf_load(s->deciding_sources + k)));
}

TC_INLINE tc_window load_keys(const sweep *s, tc_window_place place)
{
    tc_window keys = tc_load_window(s->flow.deciding_input, place);
    TC_EACH_CORNER (k)
        keys.at[k] *= tc_vf_load(s->deciding.direction + place.channel);
    return keys;
}

TC_INLINE void repeat_channels(float *array, const sweep *s)
{
    size_t channels = s->layer->input.channels;
    for (size_t k = channels; k < LANES; k++)
        array[k] = array[k - channels];
}

TC_INLINE void add_to_part(const sweep *s, size_t c, const tc_vf sums[2], float weight)
{
    float *first = s->sums + c, *second = first + s->pitch;
    tc_vf_store(first, tc_vf_mul_add(sums[0], tc_vf_all(weight), tc_vf_load(first)));
    tc_vf_store(second, tc_vf_mul_add(sums[1], tc_vf_all(weight), tc_vf_load(second)));
}

/* Adds to two sums the terms of the vector at index k, which starts in column c. */
typedef void terms(tc_vf sums[2], const sweep *s, size_t k, size_t c, size_t sample);

/* A tile has rows of one sample, or samples of one row. */
TC_INLINE void add_samples(terms *add, const sweep *s, row_shape shape, size_t first, size_t end)
{
    size_t step = shape.rows == 1, run = step ? end - first : shape.rows;
    for (size_t sample = first; sample < end; sample += step ? run : 1)
        for (size_t row = 0; row < run; row += TILE_ROWS) {
            size_t stop = MIN(row + TILE_ROWS, run), start = sample * shape.rows * shape.width;
            for (size_t c = 0; c < shape.width; c += LANES) {
                tc_vf tile[2] = {{0}, {0}};
                for (size_t r = row; r < stop; r++)
                    add(tile, s, start + r * shape.width + c, c, sample + r * step);
                add_to_part(s, c, tile, 1);
            }
        }
}

TC_INLINE void clear_part(const sweep *s)
{
    memset(s->sums, 0, 2 * s->pitch * sizeof(float));
}

/* Leaves each channel's totals in the first part's arrays, with zeros after them. */
TC_INLINE void total_parts(const sweep *s, size_t width)
{
    size_t channels = s->layer->input.channels;
    for (float *sums = s->sums; sums < s->sums + 2 * s->pitch; sums += s->pitch) {
        for (size_t c = 0; c < width; c += LANES) {
            tc_vf total = {0};
            for (size_t part = 0; part < s->parts; part++)
                total += tc_vf_load(sums + 2 * part * s->pitch + c);
            tc_vf_store(sums + c, total);
        }
        for (size_t k = width; k-- > channels;)
            sums[k - channels] += sums[k];
        for (size_t k = channels; k < s->pitch; k++)
            sums[k] = 0;
    }
}

#endif
