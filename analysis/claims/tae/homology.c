/* Appendix A.1: homology and barcodes. Ranks come from the oracle, and bars from the Rips engine.
 */
#include "persistence/oracle/homology.h"

#include <math.h>

#include "analysis/claims/families/spaces.h"
#include "analysis/claims/list.h"
#include "persistence/oracle/oracle.h"
#include "persistence/spanning/tree.h"

enum { TOP_DIM = 2 };

static const tc_space_family spaces[] = {{4, 5, 4, 4, 6}, {6, 9, 5, 5, 7}};
static const uint32_t moduli[] = {2, 3};

typedef struct {
    tc_space_view view;
    tc_complex complex;
    tc_diagram barcode;
    uint32_t modulus;
} filtration;

typedef tc_status filtration_test(tc_inquiry *inquiry, const filtration *rips, int dim);

static tc_status each_field_and_dim(tc_inquiry *inquiry, const tc_small_space *space,
                                    filtration *rips, filtration_test *test)
{
    tc_context *context = inquiry->context;
    tc_view_points(&rips->view, space, tc_all_points(space));
    TC_TRY(
        tc_complex_from_space(&rips->complex, &rips->view.space, TOP_DIM + 1, INFINITY, context));
    for (size_t i = 0; i < TC_COUNT(moduli); i++) {
        rips->modulus = moduli[i];
        TC_TRY(tc_small_barcode(&rips->barcode, space, tc_all_points(space), TOP_DIM, rips->modulus,
                                context));
        for (int dim = 0; dim <= TOP_DIM; dim++)
            TC_TRY_AT(inquiry, test(inquiry, rips, dim), "Z/%u, dimension %d", rips->modulus, dim);
    }
    return TC_OK;
}

static tc_status filter_space(tc_inquiry *inquiry, const tc_small_space *space, void *test)
{
    filtration rips = {0};
    tc_status status = each_field_and_dim(inquiry, space, &rips, *(filtration_test **)test);
    tc_complex_clear(&rips.complex);
    tc_diagram_clear(&rips.barcode);
    return status;
}

static tc_status each_filtration(tc_inquiry *inquiry, filtration_test *test)
{
    tc_status status = tc_each_space(inquiry, spaces, filter_space, &test);
    tc_cover(inquiry, TC_VERDICT_CHECKED, "dim ≤ %d; Z/2, Z/3", TOP_DIM);
    return status;
}

static tc_status boundary_of_boundary(tc_inquiry *inquiry, const filtration *rips, int dim)
{
    size_t last = rips->complex.level_count - 1;
    if (dim == 0 || tc_complex_size(&rips->complex, dim + 1, last) == 0)
        return TC_OK;
    nmod_mat_t lower, upper, product;
    tc_boundary_matrix_init(lower, &rips->complex, dim, last, rips->modulus);
    tc_boundary_matrix_init(upper, &rips->complex, dim + 1, last, rips->modulus);
    nmod_mat_init(product, nmod_mat_nrows(lower), nmod_mat_ncols(upper), rips->modulus);
    nmod_mat_mul(product, lower, upper);
    bool vanishes = nmod_mat_is_zero(product);
    nmod_mat_clear(lower);
    nmod_mat_clear(upper);
    nmod_mat_clear(product);
    return tc_require(inquiry, vanishes, "∂∂ is not 0");
}

TC_CLAIM(tae_eq11, each_filtration(inquiry, boundary_of_boundary), .id = "tae.eq11",
         .statement = "The boundary of a boundary is 0", .place = TC_TAE "A.1, Eq. 11",
         .method = "The boundary matrices of each Rips complex in the scope are multiplied. Over "
                   "Z/3 they carry the alternating signs that Z/2 does not need.",
         .expected = TC_VERDICT_CHECKED);

/* The bars that span [birth, death], or with `exactly`, that are [birth, death). */
static tc_ratio count_bars(const tc_diagram *barcode, tc_bar wanted, bool exactly)
{
    int count = 0;
    for (size_t i = 0; i < barcode->count; i++) {
        tc_bar bar = barcode->bars[i];
        count += bar.dim == wanted.dim &&
                 (exactly ? bar.birth == wanted.birth && bar.death == wanted.death
                          : bar.birth <= wanted.birth && bar.death > wanted.death);
    }
    return tc_whole(count);
}

enum { RANKS, MULTIPLICITIES };

static tc_status ranks_match_bars(tc_inquiry *inquiry, const filtration *rips, int dim)
{
    const tc_complex *complex = &rips->complex;
    bool exactly = inquiry->claim->variant == MULTIPLICITIES;
    for (size_t i = 1; i < complex->level_count; i++) {
        for (size_t j = i + exactly; j < complex->level_count + exactly; j++) {
            tc_bar bar = {dim, complex->levels[i],
                          j < complex->level_count ? complex->levels[j] : INFINITY};
            long rank = (exactly ? tc_multiplicity : tc_persistent_betti)(complex, dim, i, j,
                                                                          rips->modulus);
            TC_TRY_AT(inquiry,
                      tc_require_that(inquiry, exactly ? "μ" : "the rank", tc_whole(rank),
                                      TC_IS_EQUAL, "the number of bars",
                                      count_bars(&rips->barcode, bar, exactly)),
                      "from %g to %g", bar.birth, bar.death);
        }
    }
    return TC_OK;
}

#define BY_RANKS                                                                                   \
    "For every pair of levels of each Rips filtration in the scope, ranks of boundary matrices "   \
    "are compared with the bars that the Rips engine finds by another method."

TC_CLAIM(tae_eq12, each_filtration(inquiry, ranks_match_bars), .id = "tae.eq12",
         .statement = "The rank of the persistent homology group counts the classes of K_i that "
                      "are still present in K_j",
         .place = TC_TAE "A.1, Eq. 12", .method = BY_RANKS, .expected = TC_VERDICT_CHECKED);

TC_CLAIM(tae_eq13, each_filtration(inquiry, ranks_match_bars), .id = "tae.eq13",
         .statement = "The multiplicities, from persistent Betti numbers, give the barcode",
         .place = TC_TAE "A.1, Eq. 13", .method = BY_RANKS, .expected = TC_VERDICT_CHECKED,
         .variant = MULTIPLICITIES);

static tc_status bars_are_edges(tc_inquiry *inquiry, const tc_diagram *bars,
                                const tc_edge_list *tree)
{
    TC_TRY(tc_require(inquiry, bars->count == tree->count + 1, "%zu bars for %zu edges",
                      bars->count, tree->count));
    for (size_t i = 0; i < bars->count; i++) {
        double length = i < tree->count ? tree->edges[i].length : INFINITY;
        TC_TRY(tc_require(inquiry, bars->bars[i].birth == 0 && bars->bars[i].death == length,
                          "bar %zu is [%g, %g), not [0, %g)", i + 1, bars->bars[i].birth,
                          bars->bars[i].death, length));
    }
    return TC_OK;
}

static tc_status deaths_are_tree(tc_inquiry *inquiry, const filtration *rips, int dim)
{
    if (dim > 0)
        return TC_OK;
    tc_diagram bars = {0};
    tc_edge_list tree = {0};
    tc_status status =
        tc_complex_diagram(&bars, &rips->complex, 0, rips->modulus, false, inquiry->context);
    if (status == TC_OK)
        status = tc_spanning_tree(&tree, &rips->view.space, inquiry->context);
    if (status == TC_OK)
        status = bars_are_edges(inquiry, &bars, &tree);
    tc_diagram_clear(&bars);
    tc_edge_list_clear(&tree);
    return status;
}

TC_CLAIM(tae_mst, each_filtration(inquiry, deaths_are_tree), .id = "tae.mst",
         .statement = "In dimension 0, bars are born at 0, and the finite ones die at the edges of "
                      "the minimum spanning tree",
         .place = TC_TAE "A.1, after Eq. 13",
         .method = "The barcode from Eq. 13 is compared with the library's spanning tree.",
         .expected = TC_VERDICT_CHECKED);
