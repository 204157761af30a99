/* The blocking loops. A task owns a rectangle of the product, and goes through the depth block by
 * block. A block of the second operand stays in the second-level cache, while strips of the first,
 * each in the first-level cache, pass over it. */
#include "core/gemm/gemm.h"

#include <string.h>
#include <sys/param.h>

#include "core/gemm/kernel.h"
#include "core/gemm/pack.h"
#include "core/runtime/parallel.h"

enum {
    HEIGHT = TC_GEMM_HEIGHT,
    BLOCK_DEPTH = 400,
    AHEAD = 2 * HEIGHT - 1, /* the last line of the next strip */
    FEW_ROWS = 144,
    CACHED_ITEMS = 1 << 18,
    TASK_STRIPS = 512,
    TERMS_A_THREAD = 1 << 19 /* fewer do not repay starting it */
};

typedef struct {
    tc_product product;
    tc_operand a, b;
    const tc_packed *packed; /* the second operand; if NULL, each task packs its blocks of `b` */
    const tc_gemm_kernel *kernel;
    size_t row_parts, column_parts;
} job;

typedef struct {
    size_t first, count;
} range;

/* One of `parts` nearly equal ranges that make up `total`, each starting at a multiple of `unit`.
 */
static range nth_part(size_t index, size_t parts, size_t total, size_t unit)
{
    size_t units = howmany(total, unit), first = index * units / parts * unit;
    return (range){first, MIN((index + 1) * units / parts * unit, total) - first};
}

/* An empty sum is one block too, since it must be stored. */
static size_t depth_parts(size_t depth)
{
    return MAX(howmany(depth, BLOCK_DEPTH), 1);
}

size_t tc_gemm_roundings(size_t depth)
{
    return howmany(depth, depth_parts(depth)) + depth_parts(depth);
}

/* Lines with a step of 1 are read where they are. Others would each take a cache line an item. */
static void take_strip(tc_gemm_tile *tile, float *room, const tc_operand *a, size_t first)
{
    tile->rows = MIN(HEIGHT, a->count - first);
    tile->step = 1;
    for (size_t r = 0; r < HEIGHT; r++) {
        tile->lines[r] = tc_line(a, MIN(first + r, a->count - 1));
        tile->next_lines[r] = tc_line(a, MIN(first + HEIGHT + r, a->count - 1));
    }
    if (a->step == 1)
        return;
    bool adjacent = a->stride == 1 && !a->picks && tile->rows == HEIGHT;
    const float *first_line = tile->lines[0], *later = tc_line(a, MIN(first + AHEAD, a->count - 1));
    for (size_t k = 0, step = a->step, depth = a->depth; adjacent && k < depth; k++) {
        __builtin_prefetch(later + k * step, 0, 2);
        memcpy(room + k * HEIGHT, first_line + k * step, HEIGHT * sizeof *room);
    }
    for (size_t r = 0; !adjacent && r < HEIGHT; r++)
        for (size_t k = 0; k < a->depth; k++)
            room[k * HEIGHT + r] = tile->lines[r][k * a->step];
    tile->step = HEIGHT;
    for (size_t r = 0; r < HEIGHT; r++)
        tile->lines[r] = tile->next_lines[r] = room + r;
}

static void multiply_tile(tc_gemm_tile *tile, tc_product product, size_t row, size_t column,
                          const tc_packed *b, size_t start, const tc_gemm_kernel *kernel)
{
    tile->product.values = product.values + row * product.stride + column;
    tile->columns = MIN(b->width, b->count - column);
    tile->panel = b->values + column * b->depth + start * b->width;
    kernel->multiply(tile);
}

/* The items of `b` from `start` meet those of `a`. */
static void multiply_by_strips(tc_product product, const tc_operand *a, const tc_packed *b,
                               size_t start, const tc_gemm_kernel *kernel)
{
    float room[HEIGHT * BLOCK_DEPTH];
    tc_gemm_tile tile = {.product = product, .depth = a->depth};
    for (size_t row = 0; row < a->count; row += HEIGHT) {
        take_strip(&tile, room, a, row);
        for (size_t column = 0; column < b->count; column += b->width)
            multiply_tile(&tile, product, row, column, b, start, kernel);
    }
}

/* The same, for a few lines with a step of 1 and a `b` that is not in the cache. Each strip fetches
 * its share of the next panel, which after the last is the first of the next block. */
static void multiply_by_panels(tc_product product, const tc_operand *a, const tc_packed *b,
                               size_t start, const tc_gemm_kernel *kernel)
{
    tc_gemm_tile tile = {.product = product, .depth = a->depth};
    const float *next_block = b->values + MIN(start + a->depth, b->depth - a->depth) * b->width;
    for (size_t column = 0; column < b->count; column += b->width) {
        size_t next = column + b->width;
        const float *panel =
            next < b->count ? b->values + next * b->depth + start * b->width : next_block;
        for (size_t row = 0; row < a->count; row += HEIGHT) {
            take_strip(&tile, NULL, a, row);
            for (size_t r = 0; r < HEIGHT && row + r < b->width; r++)
                tile.next_lines[r] = panel + (row + r) * a->depth;
            multiply_tile(&tile, product, row, column, b, start, kernel);
        }
    }
}

static tc_status multiply_rectangle(size_t index, void *data, tc_context *worker)
{
    const job *self = data;
    range rows = nth_part(index / self->column_parts, self->row_parts, self->a.count, HEIGHT);
    range columns = nth_part(index % self->column_parts, self->column_parts, self->b.count,
                             self->kernel->width);
    tc_product product = self->product;
    product.values += rows.first * product.stride + columns.first;
    tc_packed block = {0};
    tc_status status = TC_OK;
    for (size_t k = 0, parts = depth_parts(self->a.depth); k < parts && status == TC_OK; k++) {
        range items = nth_part(k, parts, self->a.depth, 1);
        tc_operand a = tc_operand_part(self->a, rows.first, rows.count, items.first, items.count);
        if (self->packed) {
            tc_packed b = tc_packed_part(self->packed, columns.first, columns.count);
            bool streams =
                a.step == 1 && a.count <= FEW_ROWS && self->b.count * self->a.depth > CACHED_ITEMS;
            (streams ? multiply_by_panels : multiply_by_strips)(product, &a, &b, items.first,
                                                                self->kernel);
        } else {
            status = tc_pack(
                &block,
                tc_operand_part(self->b, columns.first, columns.count, items.first, items.count),
                worker);
            if (status == TC_OK)
                multiply_by_strips(product, &a, &block, 0, self->kernel);
        }
        product.accumulate = true;
        if (status == TC_OK)
            status = tc_check_cancelled(worker);
    }
    tc_packed_clear(&block);
    return status;
}

/* Threads share out the columns if they can, so that none packs or caches what another does. */
static tc_status multiply(job *self, tc_context *context)
{
    if (self->a.count == 0 || self->b.count == 0)
        return TC_OK;
    size_t strips = howmany(self->a.count, HEIGHT);
    size_t panels = howmany(self->b.count, self->kernel->width);
    size_t terms = self->a.count * self->b.count * self->a.depth;
    size_t threads = MIN((size_t)context->threads, MAX(terms / TERMS_A_THREAD, 1));
    self->row_parts = howmany(strips, TASK_STRIPS);
    self->column_parts = howmany(self->b.count, self->kernel->block_columns);
    if (self->b.count >= self->kernel->block_columns * threads / 2 || strips < threads)
        self->column_parts = MIN(roundup(self->column_parts, threads), panels);
    else
        self->row_parts = MIN(roundup(self->row_parts, threads), strips);
    return tc_parallel_for(self->row_parts * self->column_parts, multiply_rectangle, self, NULL,
                           context);
}

tc_status tc_gemm(tc_product product, tc_operand a, tc_operand b, tc_context *context)
{
    job self = {product, a, b, .kernel = TC_SELECT_KERNEL(tc_micro_kernel, context->isa)};
    return multiply(&self, context);
}

tc_status tc_gemm_packed(tc_product product, tc_operand a, const tc_packed *b, tc_context *context)
{
    job self = {
        product, a, {.count = b->count}, b, .kernel = TC_SELECT_KERNEL(tc_micro_kernel, b->isa)};
    return multiply(&self, context);
}
