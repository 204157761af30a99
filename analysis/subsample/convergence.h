/* Appendix A.3 of "Topological Autoencoders": d_H against m, for standard normal clouds. */
#ifndef TC_ANALYSIS_SUBSAMPLE_CONVERGENCE_H
#define TC_ANALYSIS_SUBSAMPLE_CONVERGENCE_H

#include "analysis/subsample/tally.h"

typedef struct {
    size_t n, dimension, clouds;
    uint64_t seed;
} tc_convergence_options;

/* Fills tallies[m - 1], for m from 1 to n, with d_H over independent clouds, one subsample of each.
 */
tc_status tc_gaussian_convergence(tc_tally *tallies, const tc_convergence_options *options,
                                  tc_context *context);

/* The integral of 1 - F_D^power, where F_D is the law of the distance between two standard normal
 * points. Eq. 29 has the power m (n - m), and Eq. 30 has n - 1. By quadrature: not certified. */
double tc_gaussian_paper_bound(size_t dimension, double power);

#endif
