/* A small filtered simplicial complex, with every simplex written out. */
#ifndef TC_PERSISTENCE_ORACLE_COMPLEX_H
#define TC_PERSISTENCE_ORACLE_COMPLEX_H

#include <stddef.h>
#include <stdint.h>

#include "core/runtime/context.h"

/* The limits: the simplices of any one dimension, and the vertices of one simplex. A simplex with
 * more vertices has too many faces anyway. */
enum { TC_COMPLEX_MAX_SIMPLICES = 2048, TC_SIMPLEX_MAX_VERTICES = 13 };

typedef struct {
    int dim;
    uint32_t vertices[TC_SIMPLEX_MAX_VERTICES]; /* dim + 1 of them */
    double value;                               /* where it enters the filtration */
} tc_simplex;

/* The simplices of one dimension, each with rising vertices, in the order of their values and then
 * of their vertices. */
typedef struct {
    tc_simplex *simplices;
    size_t count, capacity;
    size_t *faces; /* [i * (dim + 1) + k] is the index, a dimension down, of i without vertex k */
} tc_simplices;

/* Starts as {0}. The filtration is K_0 ⊂ K_1 ⊂ ... ⊂ K_m, with m = level_count - 1. K_0 is empty,
 * and K_i holds the simplices of value at most levels[i]. levels[0] is -inf. */
typedef struct {
    tc_simplices of_dim[TC_SIMPLEX_MAX_VERTICES + 1]; /* the last is empty */
    double *levels;
    size_t level_count;
} tc_complex;

/* The listed simplices and all their faces. Vertices come in any order, and values are finite. A
 * simplex enters at the least value of the listed ones that contain it. */
tc_status tc_complex_from_simplices(tc_complex *complex, const tc_simplex *simplices, size_t count,
                                    tc_context *context);

void tc_complex_clear(tc_complex *complex);

/* How many simplices of a dimension K_level has. They come first in their list. */
size_t tc_complex_size(const tc_complex *complex, int dim, size_t level);

/* TC_LIMIT, with its message, if `count` simplices of a dimension are too many. */
tc_status tc_complex_check_size(size_t count, int dim, tc_context *context);

#endif
