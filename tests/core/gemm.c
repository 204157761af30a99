#include "core/gemm/gemm.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/gemm/kernel.h"
#include "tests/core/clouds.h"

/* Exactly so many, so that a sanitizer sees any access past the end. Products of the whole numbers
 * have exact sums. */
static float *random_floats(tc_random *random, size_t count, bool whole)
{
    float *values = malloc(count * sizeof *values + !count);
    REQUIRE(values);
    for (size_t i = 0; i < count; i++)
        values[i] = whole ? (float)tc_random_below(random, 17) - 8
                          : (float)(tc_random_uniform(random) * 3 - 1);
    return values;
}

/* By rows, by columns or with gaps both ways; with or without picks. */
static tc_operand random_operand(tc_random *random, size_t count, size_t depth, bool whole)
{
    size_t gap = tc_random_below(random, 3);
    const size_t layouts[][2] = {{depth + gap, 1}, {1, count + gap}, {2 * depth + gap, 2}};
    const size_t *layout = layouts[tc_random_below(random, 5) % 3];
    size_t size = count && depth ? (count - 1) * layout[0] + (depth - 1) * layout[1] + 1 : 0;
    uint32_t *picks = tc_random_below(random, 4) ? NULL : calloc(count + 1, sizeof *picks);
    for (size_t i = 0; picks && i < count; i++)
        picks[i] = (uint32_t)tc_random_below(random, count);
    return (tc_operand){
        random_floats(random, size, whole), count, depth, layout[0], layout[1], picks};
}

static void free_operand(tc_operand lines)
{
    free((void *)lines.values);
    free((void *)lines.picks);
}

static size_t random_size(tc_random *random, size_t large)
{
    return tc_random_below(random, tc_random_below(random, 4) ? 20 : large);
}

TEST(the_naive_product_is_the_textbook_one)
{
    const float a[] = {1, 2, 3, 4, 5, 6}, b[] = {7, 8, 9, 10, 11, 12};
    float c[] = {1, 1, 1, 1};
    tc_product product = {c, 2, true};
    CHECK(tc_gemm_naive(product, tc_rows_of(a, 2, 3), tc_columns_of(b, 3, 2), test_context()) ==
          TC_OK);
    CHECK(c[0] == 59 && c[1] == 65 && c[2] == 140 && c[3] == 155);
}

static bool same_floats(const float *a, const float *b, size_t count)
{
    size_t i = 0;
    while (i < count && a[i] == b[i])
        i++;
    return i == count;
}

TEST(products_of_whole_numbers_equal_the_naive_ones)
{
    tc_packed packed = {0};
    for (size_t index = 0; index < test_cases(400); index++) {
        tc_random random = test_random(index);
        tc_context *context = test_varied_context(&random);
        size_t rows = index == 0 ? 3100 : random_size(&random, 150);
        size_t columns = random_size(&random, 900), depth = random_size(&random, 900);
        size_t stride = columns + tc_random_below(&random, 3), size = rows * stride;
        test_describe("%zu by %zu by %zu", rows, depth, columns);
        tc_operand a = random_operand(&random, rows, depth, true);
        tc_operand b = random_operand(&random, columns, depth, true);
        tc_product products[3];
        tc_random start = random;
        for (size_t k = 0; k < 3; k++, random = start)
            products[k] = (tc_product){random_floats(&random, size, true), stride, index % 2};
        CHECK(tc_gemm_naive(products[0], a, b, context) == TC_OK);
        CHECK(tc_gemm(products[1], a, b, context) == TC_OK);
        REQUIRE(tc_pack(&packed, b, context) == TC_OK);
        CHECK(tc_gemm_packed(products[2], a, &packed, context) == TC_OK);
        CHECK(same_floats(products[0].values, products[1].values, size));
        CHECK(same_floats(products[0].values, products[2].values, size));
        if (columns && depth) {
            size_t line = tc_random_below(&random, columns), k = tc_random_below(&random, depth);
            CHECK(*tc_packed_item(&packed, line, k) == tc_line(&b, line)[k * b.step]);
        }
        for (size_t k = 0; k < 3; k++)
            free(products[k].values);
        free_operand(a);
        free_operand(b);
    }
    tc_packed_clear(&packed);
}

static bool is_within_roundings(float entry, const tc_operand *a, size_t i, const tc_operand *b,
                                size_t j)
{
    double sum = 0, size = 0;
    for (size_t k = 0; k < a->depth; k++) {
        double term = (double)tc_line(a, i)[k * a->step] * tc_line(b, j)[k * b->step];
        sum += term;
        size += fabs(term);
    }
    return fabs(entry - sum) <= (double)tc_gemm_roundings(a->depth) * 0x1p-24 * size;
}

TEST(an_entry_depends_only_on_its_lines_and_is_within_its_roundings)
{
    enum { ROWS = 29, COLUMNS = 450 };
    static float all[ROWS * COLUMNS];
    for (size_t index = 0; index < test_cases(20); index++) {
        tc_random random = test_random(index);
        tc_context *context = test_varied_context(&random);
        size_t depth = 1 + tc_random_below(&random, 1300);
        tc_operand a = random_operand(&random, ROWS, depth, false);
        tc_operand b = random_operand(&random, COLUMNS, depth, false);
        for (size_t k = 0; k < TC_COUNT(all); k++)
            all[k] = NAN;
        context->threads = 1 + (int)(index % 3);
        CHECK(tc_gemm((tc_product){all, COLUMNS, false}, a, b, context) == TC_OK);
        context->isa = context->isa == TC_ISA_AVX512 ? TC_ISA_AVX2 : context->isa;
        for (int k = 0; k < 20; k++) {
            size_t i = tc_random_below(&random, ROWS), j = tc_random_below(&random, COLUMNS);
            tc_operand row = {tc_line(&a, i), 1, depth, 0, a.step, NULL};
            tc_operand column = {tc_line(&b, j), 1, depth, 0, b.step, NULL};
            float entry;
            CHECK(tc_gemm((tc_product){&entry, 1, false}, row, column, context) == TC_OK);
            CHECK(entry == all[i * COLUMNS + j]);
            CHECK(is_within_roundings(entry, &a, i, &b, j));
        }
        free_operand(a);
        free_operand(b);
    }
}

/* What must reach no result is NaN, and the entries round the tile must stay as they were. */
static bool keeps_its_contract(const tc_gemm_kernel *kernel, tc_gemm_tile tile, tc_random *random)
{
    enum { STRIDE = TC_PACKED_GROUP + 1, SIZE = (TC_GEMM_HEIGHT + 1) * STRIDE };
    size_t length = tile.depth * tile.step;
    float *lines = random_floats(random, TC_GEMM_HEIGHT * length, true);
    float *panel = random_floats(random, tile.depth * kernel->width, true);
    float *entries = random_floats(random, SIZE, true), expected[SIZE];
    memcpy(expected, entries, sizeof expected);
    for (size_t k = tile.rows * length; k < TC_GEMM_HEIGHT * length; k++)
        lines[k] = NAN;
    for (size_t k = 0; k < tile.depth * kernel->width; k++)
        panel[k] = k % kernel->width < tile.columns ? panel[k] : NAN;
    for (size_t r = 0; r < TC_GEMM_HEIGHT; r++)
        tile.lines[r] = tile.next_lines[r] = lines + r * length;
    tile.panel = panel;
    tile.product.values = entries + 1;
    tile.product.stride = STRIDE;
    kernel->multiply(&tile);
    tile.product.values = expected + 1;
    tc_operand a = {lines, tile.rows, tile.depth, length, tile.step, NULL};
    tc_operand b = {panel, tile.columns, tile.depth, 1, kernel->width, NULL};
    bool keeps = tc_gemm_naive(tile.product, a, b, test_context()) == TC_OK &&
                 same_floats(entries, expected, SIZE);
    free(lines);
    free(panel);
    free(entries);
    return keeps;
}

TEST(the_micro_kernel_keeps_its_contract_on_every_shape_of_tile)
{
    tc_random random = test_random(0);
    for (tc_isa isa = TC_ISA_BASELINE; isa <= tc_best_isa(); isa++) {
        const tc_gemm_kernel *kernel = TC_SELECT_KERNEL(tc_micro_kernel, isa);
        CHECK(TC_PACKED_GROUP % kernel->width == 0);
        for (size_t rows = 1; rows <= TC_GEMM_HEIGHT; rows++)
            for (size_t columns = 1; columns <= kernel->width; columns++)
                for (size_t depth = 0; depth < 6; depth++) {
                    test_describe("%s, %zu by %zu by %zu", tc_isa_names[isa], rows, depth, columns);
                    tc_gemm_tile tile = {.product.accumulate = tc_random_below(&random, 2),
                                         .rows = rows,
                                         .columns = columns,
                                         .depth = depth,
                                         .step = 1 + tc_random_below(&random, 6)};
                    CHECK(keeps_its_contract(kernel, tile, &random));
                }
    }
}
