/* Betti numbers, read off a barcode: at scale t, the number of bars with birth <= t < death. */
#ifndef TC_PERSISTENCE_BETTI_H
#define TC_PERSISTENCE_BETTI_H

#include "core/array.h"
#include "core/diagram.h"

/* One row for the scale 0 and for each later end of a bar, in rising order: the scale, then the
 * Betti numbers of dimensions 0 to top_dim, which hold until the next row. No bar starts below 0.
 */
tc_status tc_betti_curves(tc_array *curves, const tc_diagram *diagram, int top_dim,
                          tc_context *context);

/* The Betti numbers at a scale of at least 0. */
const double *tc_betti_numbers(const tc_array *curves, double scale);

#endif
