/* The random streams of splits and batches. */
#ifndef TC_TRAINER_DATA_DRAWS_H
#define TC_TRAINER_DATA_DRAWS_H

#include <stddef.h>

#include "core/numbers/random.h"

typedef enum { TC_DRAW_TEST, TC_DRAW_SPLIT, TC_DRAW_EPOCH, TC_DRAW_STEP } tc_draw;

/* Unrelated to the streams that models and shapes take from the same seed, which count from 0. */
static inline tc_random tc_draw_stream(uint64_t seed, tc_draw draw, uint64_t number)
{
    tc_random source = tc_random_stream(seed, UINT64_MAX - draw);
    return tc_random_stream(tc_random_bits(&source), number);
}

static inline void tc_shuffle_rows(uint32_t *rows, size_t count, tc_random random)
{
    for (size_t left = count; left > 1; left--) {
        size_t chosen = tc_random_below(&random, left);
        uint32_t row = rows[chosen];
        rows[chosen] = rows[left - 1];
        rows[left - 1] = row;
    }
}

#endif
