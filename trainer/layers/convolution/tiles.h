/* How Winograd's tiles cover a job's images, and the transforms of a block of them. */
#ifndef TC_TRAINER_LAYERS_CONVOLUTION_TILES_H
#define TC_TRAINER_LAYERS_CONVOLUTION_TILES_H

#include "trainer/layers/convolution/method.h"
#include "trainer/layers/convolution/transform.h"

/* Along one axis of the output. Where there is room, tiles hang over both ends. */
typedef struct {
    size_t tiles, overhang; /* before the first pixel */
    size_t needing[TC_POINT_KINDS];
} tc_tiling;

static inline tc_tiling tc_tiling_of(size_t size)
{
    size_t tiles = howmany(size, TC_TILE_SIDE), spare = tiles * TC_TILE_SIDE - size;
    return (tc_tiling){tiles, spare > 1, {tiles - (spare > 1), tiles, tiles - (spare > 0)}};
}

static inline size_t tc_tiles_of_sample(const tc_convolution *job)
{
    return tc_tiling_of(job->output.height).tiles * tc_tiling_of(job->output.width).tiles;
}

/* The kinds of point that any tile needs. */
tc_tile_mask tc_needed_points(const tc_convolution *job);

/* Adjacent tiles, counted row by row and sample by sample. */
typedef struct {
    size_t first, count;
    size_t needing[TC_POINT_KINDS][TC_POINT_KINDS]; /* set by its transforms */
} tc_tile_block;

/* A matrix at each point, with a row of channels for each tile that needs the point. */
typedef struct {
    float *values;
    size_t pitch, point_step;
} tc_point_matrices;

/* Such channels are transformed by the next narrower instruction set, and their rows are packed. */
static inline bool tc_fills_half_a_vector(size_t channels, const tc_convolution *job)
{
    return 2 * channels <= job->weights->lanes && job->isa != TC_ISA_BASELINE;
}

size_t tc_point_pitch(size_t channels, const tc_convolution *job);

/* Between the matrices and the job's array that `name` speaks of, which is not the weights. Input
 * gradients must come block by block, in order. */
void tc_transform_block(tc_tile_block *block, tc_transform_name name, const tc_point_matrices *at,
                        const tc_convolution *job);

#endif
