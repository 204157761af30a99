/* F(4, 3) along each axis, at the points 0, A, -A, B, -B and infinity. These give a variance of
 * error less than half that of the usual 1 and 2, and their powers are exact. */
#include "trainer/layers/convolution/transform.h"

#include "trainer/layers/lanes.h"

#define A 0.625
#define B 1.5
/* Lagrange's denominators, inverted. */
#define AT_0 (1 / (A * A * B * B))
#define AT_A (1 / (2 * A * A * (A * A - B * B)))
#define AT_B (1 / (2 * B * B * (B * B - A * A)))

enum { SPAN = TC_TILE_SPAN };
typedef enum { INPUTS, WEIGHTS, OUTPUTS } tensor;

#define EACH(i, count) _Pragma("GCC unroll 6") for (int(i) = 0; (i) < (count); (i)++)

TC_INLINE int side_of(tensor kind)
{
    return kind == INPUTS ? SPAN : kind == WEIGHTS ? 3 : TC_TILE_SIDE;
}

TC_INLINE tc_vf times(double factor, tc_vf x)
{
    return tc_vf_all((float)factor) * x;
}

/* y + factor x */
TC_INLINE tc_vf plus(tc_vf y, double factor, tc_vf x)
{
    return tc_vf_mul_add(tc_vf_all((float)factor), x, y);
}

TC_INLINE void pair(tc_vf values[2], tc_vf even, double factor, tc_vf odd)
{
    values[0] = plus(even, factor, odd);
    values[1] = plus(even, -factor, odd);
}

TC_INLINE void line_to_points(tc_vf v[SPAN], const tc_vf x[SPAN], tensor kind)
{
    if (kind == INPUTS) {
        tc_vf even = plus(x[4], -B * B, x[2]), odd = plus(x[3], -B * B, x[1]);
        v[0] = plus(even, -A * A, plus(x[2], -B * B, x[0]));
        pair(v + 1, even, A, odd);
        pair(v + 3, plus(x[4], -A * A, x[2]), B, plus(x[3], -A * A, x[1]));
        v[5] = plus(plus(x[5], -B * B, x[3]), -A * A, odd);
    } else if (kind == WEIGHTS) {
        v[0] = times(AT_0, x[0]);
        pair(v + 1, times(AT_A, plus(x[0], A * A, x[2])), AT_A * A, x[1]);
        pair(v + 3, times(AT_B, plus(x[0], B * B, x[2])), AT_B * B, x[1]);
        v[5] = x[2];
    } else {
        v[0] = x[0];
        pair(v + 1, plus(x[0], A * A, x[2]), A, plus(x[1], A * A, x[3]));
        pair(v + 3, plus(x[0], B * B, x[2]), B, plus(x[1], B * B, x[3]));
        v[5] = x[3];
    }
}

TC_INLINE void points_to_line(tc_vf x[SPAN], const tc_vf v[SPAN], tensor kind)
{
    tc_vf even_a = v[1] + v[2], odd_a = v[1] - v[2], even_b = v[3] + v[4], odd_b = v[3] - v[4];
    if (kind == INPUTS) {
        tc_vf even = even_a + v[0], odd = plus(times(A, odd_a), -A * A, v[5]);
        x[0] = times(A * A * B * B, v[0]);
        x[1] = plus(times(-B * B, odd), -A * A * B, odd_b);
        x[2] = plus(times(-B * B, even), -A * A, even_b + v[0]);
        x[3] = plus(plus(odd, B, odd_b), -B * B, v[5]);
        x[4] = even + even_b;
        x[5] = v[5];
    } else if (kind == WEIGHTS) {
        x[0] = plus(plus(times(AT_0, v[0]), AT_A, even_a), AT_B, even_b);
        x[1] = plus(times(AT_A * A, odd_a), AT_B * B, odd_b);
        x[2] = plus(plus(v[5], AT_A * A * A, even_a), AT_B * B * B, even_b);
    } else {
        x[0] = v[0] + even_a + even_b;
        x[1] = plus(times(A, odd_a), B, odd_b);
        x[2] = plus(times(A * A, even_a), B * B, even_b);
        x[3] = plus(plus(v[5], A * A * A, odd_a), B * B * B, odd_b);
    }
}

TC_INLINE void to_points(const tc_tile *given, tensor kind)
{
    const tc_tile tile = *given;
    int side = side_of(kind);
    for (size_t c = 0; c < tile.channels; c += LANES) {
        tc_vf half[SPAN][SPAN], line[SPAN], values[SPAN], total = tc_vf_all(0);
        EACH(i, side)
        {
            ptrdiff_t at = tile.corner + i * tile.row_step + (ptrdiff_t)c;
            unsigned inside = tile.rows >> i & 1 ? tile.columns : 0;
            EACH(j, side)
            line[j] = inside >> j & 1 ? tc_vf_load(tile.pixels + (at + j * tile.pixel_step))
                                      : tc_vf_all(0);
            if (kind == OUTPUTS)
                total += (line[0] + line[1]) + (line[2] + line[3]);
            line_to_points(half[i], line, kind);
        }
        if (kind == OUTPUTS && tile.bias)
            tc_store_within(tile.bias + c, tc_vf_load(tile.bias + c) + total, tile.channels - c);
        float *to = tile.points + c;
        EACH(j, SPAN)
        {
            EACH(i, side)
            line[i] = half[i][j];
            line_to_points(values, line, kind);
            EACH(i, SPAN)
            {
                tc_vf_store(to, values[i]);
                to += tile.point_step;
            }
        }
    }
}

TC_INLINE void to_pixels(const tc_tile *given, tensor kind)
{
    const tc_tile tile = *given;
    int side = side_of(kind);
    for (size_t c = 0; c < tile.channels; c += LANES) {
        tc_vf half[SPAN][SPAN], line[SPAN], values[SPAN];
        const float *from = tile.points + c;
        EACH(j, SPAN)
        {
            EACH(i, SPAN)
            {
                values[i] = tc_vf_load(from);
                from += tile.point_step;
            }
            points_to_line(half[j], values, kind);
        }
        EACH(i, side)
        {
            if (!(tile.rows >> i & 1))
                continue;
            EACH(j, SPAN)
            values[j] = half[j][i];
            points_to_line(line, values, kind);
            ptrdiff_t at = tile.corner + i * tile.row_step + (ptrdiff_t)c;
            unsigned old = tile.old_rows >> i & 1 ? ~0U : tile.old_columns;
            EACH(j, side)
            {
                if (!(tile.columns >> j & 1))
                    continue;
                float *to = tile.pixels + (at + j * tile.pixel_step);
                if (kind == OUTPUTS)
                    line[j] += tc_vf_load(tile.bias + c);
                if (kind == INPUTS && (i < 2 || j < 2) && old >> j & 1)
                    line[j] += tc_vf_load(to);
                tc_store_within(to, line[j], tile.channels - c);
            }
        }
    }
}

static void from_inputs(const tc_tile *tile)
{
    to_points(tile, INPUTS);
}

static void from_weights(const tc_tile *tile)
{
    to_points(tile, WEIGHTS);
}

static void to_outputs(const tc_tile *tile)
{
    to_pixels(tile, OUTPUTS);
}

static void to_input_gradients(const tc_tile *tile)
{
    to_pixels(tile, INPUTS);
}

static void to_weight_gradients(const tc_tile *tile)
{
    to_pixels(tile, WEIGHTS);
}

static void from_output_gradients(const tc_tile *tile)
{
    to_points(tile, OUTPUTS);
}

const tc_tile_transforms TC_KERNEL(tc_winograd_transforms) = {
    from_inputs,        from_weights,        to_outputs,
    to_input_gradients, to_weight_gradients, from_output_gradients};
