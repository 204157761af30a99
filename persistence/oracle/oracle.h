/* Rips barcodes from the definition, to check the engine, with which this shares only distances.
 * With no threshold, the limit in complex.h allows 64 points for dimension 0, 24 for dimension 1,
 * 16 for dimension 2, and 13 for any dimension. */
#ifndef TC_PERSISTENCE_ORACLE_ORACLE_H
#define TC_PERSISTENCE_ORACLE_ORACLE_H

#include "persistence/oracle/homology.h"
#include "persistence/rips/rips.h"

/* The simplices of dimension up to `top_dim` whose edges are finite and at most `threshold`. */
tc_status tc_complex_from_space(tc_complex *complex, const tc_space *space, int top_dim,
                                double threshold, tc_context *context);

/* The diagram that tc_rips must give, in the same order. Of the options it reads dim, threshold,
 * modulus and keep_zero_length. */
tc_status tc_rips_oracle(tc_diagram *diagram, const tc_space *space, const tc_rips_options *options,
                         tc_context *context);

#endif
