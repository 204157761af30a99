/* Persistent homology from its definition, by ranks of matrices over Z/p. Equation numbers are
 * those of Appendix A.1 of Moor, Horn, Rieck and Borgwardt, "Topological Autoencoders". The modulus
 * is a prime, and i and j are levels of the complex. */
#ifndef TC_PERSISTENCE_ORACLE_HOMOLOGY_H
#define TC_PERSISTENCE_ORACLE_HOMOLOGY_H

#include "core/diagram.h"
#include "core/numbers/flint.h"
#include "persistence/oracle/complex.h"

#include <flint/nmod_mat.h>

/* Eq. 11 on K_level, with the alternating signs that Z/2 does not need: a column for each simplex
 * of dimension `dim`, a row for each a dimension down. Release it with nmod_mat_clear. */
void tc_boundary_matrix_init(nmod_mat_t matrix, const tc_complex *complex, int dim, size_t level,
                             uint32_t modulus);

/* The rank of Eq. 12, for i <= j. With i = j it is the Betti number of K_i. */
long tc_persistent_betti(const tc_complex *complex, int dim, size_t i, size_t j, uint32_t modulus);

/* Eq. 13, for 0 < i < j: the number of bars [levels[i], levels[j]). With j = level_count, where
 * every class is taken to have died, it is the number of bars [levels[i], inf). */
long tc_multiplicity(const tc_complex *complex, int dim, size_t i, size_t j, uint32_t modulus);

/* Replaces the diagram by every bar of dimension up to `top_dim`, sorted by dimension, birth and
 * death. A bar of zero length is a cycle that is a boundary at the level where it appears. */
tc_status tc_complex_diagram(tc_diagram *diagram, const tc_complex *complex, int top_dim,
                             uint32_t modulus, bool keep_zero_length, tc_context *context);

#endif
