/* The balls of a large cloud of high dimension, counted at a few levels only, which lets a matrix
 * product settle nearly all pairs. Every eighth level is counted in the six octaves from
 * `fine_from` up, which hold the greatest distances, and one an octave elsewhere. */
#ifndef TC_BOUNDS_SUBSAMPLE_COARSE_H
#define TC_BOUNDS_SUBSAMPLE_COARSE_H

#include "bounds/subsample/levels.h"

enum { TC_MOST_COARSE_LEVELS = 512 };

/* Starts as {0}. */
typedef struct {
    size_t fine_from, count;
    tc_level levels[TC_MOST_COARSE_LEVELS]; /* rising, from 0 to the last finite one */
    uint32_t *sizes;                        /* [point * count + k] */
    double diameter;
} tc_coarse_balls;

/* Clear them after a failure too. */
tc_status tc_coarse_balls_init(tc_coarse_balls *balls, const tc_levels *levels,
                               tc_context *context);
void tc_coarse_balls_clear(tc_coarse_balls *balls);

/* The least counted level from a finite `level` up. */
size_t tc_coarse_level_above(size_t fine_from, size_t level);

#endif
