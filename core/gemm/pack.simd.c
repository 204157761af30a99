#include "core/gemm/pack.h"

#include <sys/param.h>

#include "core/runtime/simd_float.h"

/* So many items of each line are packed together, to keep both sides in the first-level cache. */
enum { RUN = 64 };

typedef float quad __attribute__((vector_size(16)));

TC_INLINE quad interleave(quad a, quad b, int half)
{
    return (quad){a[2 * half], b[2 * half], a[2 * half + 1], b[2 * half + 1]};
}

/* Four lines with a step of 1, and a depth that is a multiple of 4. */
static void transpose(float *to, size_t width, const tc_operand *lines, size_t first, size_t depth)
{
    const float *from[4];
    for (int i = 0; i < 4; i++)
        from[i] = tc_line(lines, first + i);
    for (size_t k = 0; k < depth; k += 4) {
        quad items[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            memcpy(&items[i], from[i] + k, sizeof(quad));
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            quad column = interleave(interleave(items[0], items[2], i / 2),
                                     interleave(items[1], items[3], i / 2), i % 2);
            memcpy(to + (k + i) * width, &column, sizeof column);
        }
    }
}

/* Lines that lie side by side, a whole number of vectors of them. */
static void copy(float *to, size_t width, const tc_operand *lines)
{
    const float *from = lines->values;
    for (size_t k = 0, depth = lines->depth; k < depth; k++, to += width, from += lines->step)
        for (size_t i = 0; i < width; i += TC_FLOAT_LANES)
            tc_vf_store(to + i, tc_vf_load(from + i));
}

static void fill_run(float *to, size_t width, const tc_operand *lines)
{
    if (lines->stride == 1 && !lines->picks && lines->count == width) {
        copy(to, width, lines);
        return;
    }
    if (lines->count < width)
        memset(to, 0, width * lines->depth * sizeof *to);
    size_t count = lines->step == 1 ? lines->count / 4 * 4 : 0, depth = lines->depth / 4 * 4;
    for (size_t i = 0; i < count; i += 4)
        transpose(to + i, width, lines, i, depth);
    for (size_t i = 0; i < lines->count; i++) {
        const float *line = tc_line(lines, i);
        for (size_t k = i < count ? depth : 0; k < lines->depth; k++)
            to[k * width + i] = line[k * lines->step];
    }
}

void TC_KERNEL(tc_fill_panels)(const tc_packed *packed, const tc_operand *lines)
{
    size_t width = packed->width, run = lines->step == 1 ? RUN : RUN / 4;
    for (size_t k = 0; k < lines->depth; k += run)
        for (size_t first = 0; first < lines->count; first += width) {
            tc_operand part = tc_operand_part(*lines, first, MIN(width, lines->count - first), k,
                                              MIN(run, lines->depth - k));
            fill_run(packed->values + first * packed->depth + k * width, width, &part);
        }
}
