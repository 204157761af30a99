/* With Z the cycles of K_i and B the boundaries of K_j, Eq. 12 has the rank dim Z - dim (B ∩ Z).
 * Every boundary is a cycle, so B ∩ Z is the part of B that lies in K_i: the kernel, within B, of
 * dropping the simplices of K_i. Its dimension is therefore the rank of K_j's boundary matrix, less
 * the rank of the rows of that matrix that are outside K_i. */
#include "persistence/oracle/homology.h"

#include <flint/ulong_extras.h>
#include <math.h>
#include <string.h>

#include "core/runtime/memory.h"

/* The boundary matrix of K_j without the rows of K_i. */
static void relative_boundary_init(nmod_mat_t matrix, const tc_complex *complex, int dim, size_t i,
                                   size_t j, uint32_t modulus)
{
    size_t dropped = tc_complex_size(complex, dim - 1, i);
    size_t rows = tc_complex_size(complex, dim - 1, j) - dropped;
    size_t columns = tc_complex_size(complex, dim, j), corners = (size_t)dim + 1;
    nmod_mat_init(matrix, (slong)rows, (slong)columns, modulus);
    for (size_t column = 0; rows > 0 && column < columns; column++) {
        for (size_t k = 0; k < corners; k++) {
            size_t face = complex->of_dim[dim].faces[column * corners + k];
            if (face >= dropped)
                nmod_mat_entry(matrix, face - dropped, column) = k % 2 ? modulus - 1 : 1;
        }
    }
}

void tc_boundary_matrix_init(nmod_mat_t matrix, const tc_complex *complex, int dim, size_t level,
                             uint32_t modulus)
{
    relative_boundary_init(matrix, complex, dim, 0, level, modulus);
}

static long relative_rank(const tc_complex *complex, int dim, size_t i, size_t j, uint32_t modulus)
{
    nmod_mat_t matrix;
    relative_boundary_init(matrix, complex, dim, i, j, modulus);
    long rank = nmod_mat_rank(matrix);
    nmod_mat_clear(matrix);
    return rank;
}

long tc_persistent_betti(const tc_complex *complex, int dim, size_t i, size_t j, uint32_t modulus)
{
    if (j == complex->level_count)
        return 0;
    long cycles =
        (long)tc_complex_size(complex, dim, i) - relative_rank(complex, dim, 0, i, modulus);
    return cycles - (relative_rank(complex, dim + 1, 0, j, modulus) -
                     relative_rank(complex, dim + 1, i, j, modulus));
}

long tc_multiplicity(const tc_complex *complex, int dim, size_t i, size_t j, uint32_t modulus)
{
    return (tc_persistent_betti(complex, dim, i, j - 1, modulus) -
            tc_persistent_betti(complex, dim, i, j, modulus)) -
           (tc_persistent_betti(complex, dim, i - 1, j - 1, modulus) -
            tc_persistent_betti(complex, dim, i - 1, j, modulus));
}

/* ranks[j] = relative_rank(i, j) for every j >= i, from one elimination: K_j's columns come first,
 * and the rank of the first columns of an echelon form is the number of pivots among them. */
static void relative_ranks(long *ranks, const tc_complex *complex, int dim, size_t i,
                           uint32_t modulus)
{
    nmod_mat_t matrix;
    relative_boundary_init(matrix, complex, dim, i, complex->level_count - 1, modulus);
    long rank = nmod_mat_is_empty(matrix) ? 0 : nmod_mat_rref(matrix), pivots = 0;
    size_t column = 0;
    for (size_t j = i; j < complex->level_count; j++) {
        for (size_t end = tc_complex_size(complex, dim, j); column < end; column++)
            pivots += pivots < rank && nmod_mat_entry(matrix, pivots, column) != 0;
        ranks[j] = pivots;
    }
    nmod_mat_clear(matrix);
}

/* Each row is indexed by the level j, and has one more entry, 0, for j = level_count. */
typedef struct {
    const tc_complex *complex;
    uint32_t modulus;
    bool keep_zero_length;
    long *cycles, *boundaries; /* their dimensions in K_j */
    long *betti, *earlier;     /* persistent Betti numbers from the levels i and i - 1 */
} sweep;

static void find_betti_row(sweep *self, int dim, size_t i)
{
    size_t count = self->complex->level_count;
    memcpy(self->earlier, self->betti, count * sizeof *self->betti);
    if (self->cycles[i] == self->boundaries[i]) {
        memset(self->betti, 0, count * sizeof *self->betti); /* K_i has no class to persist */
    } else if (self->cycles[i] != self->cycles[i - 1]) {     /* or else Eq. 12 is as for i - 1 */
        relative_ranks(self->betti, self->complex, dim + 1, i, self->modulus);
        for (size_t j = i; j < count; j++)
            self->betti[j] = self->cycles[i] - (self->boundaries[j] - self->betti[j]);
    }
}

static tc_status add_copies(tc_diagram *diagram, tc_bar bar, long count, tc_context *context)
{
    while (count-- > 0)
        TC_TRY(tc_diagram_add(diagram, bar, context));
    return TC_OK;
}

static tc_status add_bars(tc_diagram *diagram, sweep *self, int dim, tc_context *context)
{
    const tc_complex *complex = self->complex;
    const long *betti = self->betti, *earlier = self->earlier;
    size_t count = complex->level_count;
    relative_ranks(self->cycles, complex, dim, 0, self->modulus);
    relative_ranks(self->boundaries, complex, dim + 1, 0, self->modulus);
    for (size_t j = 0; j < count; j++) {
        self->cycles[j] = (long)tc_complex_size(complex, dim, j) - self->cycles[j];
        self->betti[j] = 0;
    }
    for (size_t i = 1; i < count; i++) {
        TC_TRY(tc_progress(context, "ranks", (double)i / (double)count));
        find_betti_row(self, dim, i);
        tc_bar bar = {dim, complex->levels[i], complex->levels[i]};
        long born_dead = (self->cycles[i] - self->cycles[i - 1]) - (betti[i] - earlier[i]);
        if (self->keep_zero_length)
            TC_TRY(add_copies(diagram, bar, born_dead, context));
        for (size_t j = i + 1; j <= count; j++) {
            bar.death = j < count ? complex->levels[j] : INFINITY;
            long multiplicity = (betti[j - 1] - betti[j]) - (earlier[j - 1] - earlier[j]);
            TC_TRY(add_copies(diagram, bar, multiplicity, context));
        }
    }
    return TC_OK;
}

tc_status tc_complex_diagram(tc_diagram *diagram, const tc_complex *complex, int top_dim,
                             uint32_t modulus, bool keep_zero_length, tc_context *context)
{
    tc_diagram_clear(diagram);
    if (!n_is_prime(modulus))
        return tc_fail(context, TC_BAD_INPUT, "the modulus must be a prime, not %u", modulus);
    size_t width = complex->level_count + 1;
    long *rows = tc_allocate(4 * width, sizeof *rows, context);
    if (!rows)
        return TC_NO_MEMORY;
    sweep self = {complex,      modulus,          keep_zero_length, rows,
                  rows + width, rows + 2 * width, rows + 3 * width};
    tc_status status = TC_OK;
    for (int dim = 0; status == TC_OK && dim <= top_dim && complex->of_dim[dim].count > 0; dim++)
        status = add_bars(diagram, &self, dim, context);
    free(rows);
    if (status != TC_OK)
        tc_diagram_clear(diagram);
    return status;
}
