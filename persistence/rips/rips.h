/* Persistent homology of the Vietoris-Rips filtration. docs/rips-method.md has the method.
 *
 * An edge enters at its length, and a simplex with its longest edge. Every end of a bar is zero,
 * infinite, or exactly one of the space's distances. Results depend on neither the number of
 * threads nor the instruction set. */
#ifndef TC_PERSISTENCE_RIPS_RIPS_H
#define TC_PERSISTENCE_RIPS_RIPS_H

#include <math.h>

#include "core/diagram.h"
#include "core/metric/space.h"

enum { TC_RIPS_MAX_DIM = 62, TC_RIPS_MAX_MODULUS = INT32_MAX };

/* Optimisations, none of which changes the diagram. Tests turn them off. */
enum {
    TC_RIPS_ENCLOSING_RADIUS = 1 << 0,
    TC_RIPS_COLLAPSE = 1 << 1,
    TC_RIPS_APPARENT_PAIRS = 1 << 2,
    TC_RIPS_DENSE_MATRIX = 1 << 3,
    TC_RIPS_FORWARD_SWEEP = 1 << 4,
    TC_RIPS_EARLY_STOP = 1 << 5,
    TC_RIPS_ALL_OPTIMISATIONS = (1 << 6) - 1
};

typedef struct {
    int dim;               /* bars of dimensions 0 to dim */
    double threshold;      /* inclusive; INFINITY for none */
    uint32_t modulus;      /* a prime */
    bool keep_zero_length; /* a bar for every pair of simplices: above dimension 0, very many */
    bool want_ends;
    bool want_cocycles;
    unsigned disabled; /* a set of optimisations */
} tc_rips_options;

#define TC_RIPS_DEFAULTS ((tc_rips_options){.dim = 1, .threshold = INFINITY, .modulus = 2})

#define TC_RIPS_NO_VERTEX UINT32_MAX

/* The edges whose arrival starts and ends a bar, each with its lower vertex first; their lengths
 * are the bar's birth and death. In dimension 0, birth names one vertex twice: the lowest of the
 * component that dies. An infinite bar has TC_RIPS_NO_VERTEX twice for its death. */
typedef struct {
    uint32_t birth[2], death[2];
} tc_rips_ends;

/* A cochain whose restriction to the complex at any scale in [birth, death) is a cocycle and no
 * coboundary, and which is zero before the birth. In dimension 0 it is 1 on the component that
 * dies. Term i is the simplex of the dim + 1 rising vertices from vertices[i * (dim + 1)], oriented
 * by that order, with a coefficient from 1 to modulus - 1. Terms are in lexicographic order. */
typedef struct {
    size_t count;
    uint32_t *vertices;
    uint32_t *coefficients;
} tc_cocycle;

/* Starts as {0}. Bars are in rising order of dimension, then birth, then death. */
typedef struct {
    tc_diagram diagram;
    tc_rips_ends *ends;   /* one a bar, or NULL if not wanted */
    tc_cocycle *cocycles; /* likewise */
} tc_rips_result;

void tc_rips_result_clear(tc_rips_result *result);

/* Replaces the result, which is left empty on failure. TC_BAD_INPUT for a modulus that is not
 * prime, or a negative dimension or threshold; TC_LIMIT past the limits above; TC_NO_MEMORY, with
 * advice, if the work will not fit. */
tc_status tc_rips(tc_rips_result *result, const tc_space *space, const tc_rips_options *options,
                  tc_context *context);

#endif
