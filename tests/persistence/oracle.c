#include "persistence/oracle/homology.h"

#include <math.h>

#include "tests/harness.h"

static bool has_betti_numbers(const tc_complex *complex, uint32_t modulus, long b0, long b1,
                              long b2)
{
    size_t last = complex->level_count - 1;
    return tc_persistent_betti(complex, 0, last, last, modulus) == b0 &&
           tc_persistent_betti(complex, 1, last, last, modulus) == b1 &&
           tc_persistent_betti(complex, 2, last, last, modulus) == b2;
}

static tc_complex surface(const uint32_t (*triangles)[3], size_t count)
{
    tc_simplex simplices[16];
    for (size_t i = 0; i < count; i++)
        simplices[i] = (tc_simplex){2, {triangles[i][0], triangles[i][1], triangles[i][2]}, 0};
    tc_complex complex = {0};
    REQUIRE(tc_complex_from_simplices(&complex, simplices, count, test_context()) == TC_OK);
    return complex;
}

TEST(surfaces_have_their_betti_numbers)
{
    const uint32_t sphere[][3] = {{0, 1, 2}, {3, 1, 0}, {0, 2, 3}, {1, 2, 3}};
    tc_complex complex = surface(sphere, TC_COUNT(sphere));
    CHECK(has_betti_numbers(&complex, 2, 1, 0, 1) && has_betti_numbers(&complex, 3, 1, 0, 1));
    tc_complex_clear(&complex);

    uint32_t torus[14][3];
    for (uint32_t i = 0; i < 14; i++)
        for (uint32_t k = 0; k < 3; k++)
            torus[i][k] = (i + (k == 1 ? 1 + i / 7 : k == 2 ? 3 : 0)) % 7;
    complex = surface((const uint32_t(*)[3])torus, TC_COUNT(torus));
    CHECK(has_betti_numbers(&complex, 2, 1, 2, 1) && has_betti_numbers(&complex, 5, 1, 2, 1));
    tc_complex_clear(&complex);

    const uint32_t projective_plane[][3] = {{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 5}, {0, 5, 1},
                                            {1, 2, 4}, {2, 3, 5}, {3, 4, 1}, {4, 5, 2}, {5, 1, 3}};
    complex = surface(projective_plane, TC_COUNT(projective_plane));
    CHECK(has_betti_numbers(&complex, 2, 1, 1, 1) && has_betti_numbers(&complex, 3, 1, 0, 0));
    tc_complex_clear(&complex);
}

static tc_complex random_complex(tc_random *random)
{
    tc_simplex simplices[24];
    for (size_t i = 0; i < TC_COUNT(simplices); i++) {
        uint64_t members = 1 + tc_random_below(random, 127);
        tc_simplex *simplex = &simplices[i];
        *simplex = (tc_simplex){.dim = -1};
        for (uint32_t vertex = 0; vertex < 7 && simplex->dim < 3; vertex++)
            if (members >> vertex & 1)
                simplex->vertices[++simplex->dim] = vertex;
        simplex->value = simplex->dim + (double)tc_random_below(random, 4);
    }
    tc_complex complex = {0};
    REQUIRE(tc_complex_from_simplices(&complex, simplices, TC_COUNT(simplices), test_context()) ==
            TC_OK);
    return complex;
}

static long count_bars(const tc_diagram *diagram, int dim, double birth, double death)
{
    long count = 0;
    for (const tc_bar *bar = diagram->bars; bar < diagram->bars + diagram->count; bar++)
        count += bar->dim == dim && bar->birth == birth && bar->death == death;
    return count;
}

TEST(the_diagram_has_each_multiplicity_and_uses_each_simplex_once)
{
    for (size_t index = 0, cases = test_cases(60); index < cases; index++) {
        tc_random random = test_random(index);
        tc_complex complex = random_complex(&random);
        uint32_t modulus = index % 2 ? 2 : 3;
        tc_diagram diagram = {0};
        REQUIRE(tc_complex_diagram(&diagram, &complex, 99, modulus, true, test_context()) == TC_OK);
        size_t count = complex.level_count, simplices = 0, ends = 0;
        for (int dim = 0; dim <= 3; dim++) {
            simplices += complex.of_dim[dim].count;
            for (size_t i = 1; i < count; i++)
                for (size_t j = i + 1; j <= count; j++)
                    CHECK(tc_multiplicity(&complex, dim, i, j, modulus) ==
                          count_bars(&diagram, dim, complex.levels[i],
                                     j < count ? complex.levels[j] : INFINITY));
        }
        for (size_t i = 0; i < diagram.count; i++)
            ends += isinf(diagram.bars[i].death) ? 1 : 2;
        CHECK(ends == simplices);
        tc_diagram_clear(&diagram);
        tc_complex_clear(&complex);
    }
}

TEST(a_boundary_has_no_boundary)
{
    tc_random random = test_random(0);
    tc_complex complex = random_complex(&random);
    for (int dim = 1; dim < 3; dim++) {
        nmod_mat_t lower, upper, product;
        tc_boundary_matrix_init(lower, &complex, dim, complex.level_count - 1, 7);
        tc_boundary_matrix_init(upper, &complex, dim + 1, complex.level_count - 1, 7);
        nmod_mat_init(product, nmod_mat_nrows(lower), nmod_mat_ncols(upper), 7);
        nmod_mat_mul(product, lower, upper);
        CHECK(nmod_mat_is_zero(product) && !nmod_mat_is_zero(lower) && !nmod_mat_is_zero(upper));
        nmod_mat_clear(lower);
        nmod_mat_clear(upper);
        nmod_mat_clear(product);
    }
    tc_complex_clear(&complex);
}

TEST(bad_simplices_and_moduli_are_refused)
{
    tc_complex complex = {0};
    tc_diagram diagram = {0};
    tc_context *context = test_context();
    CHECK(tc_complex_from_simplices(&complex, &(tc_simplex){1, {4, 4}, 0}, 1, context) ==
          TC_BAD_INPUT);
    CHECK(tc_complex_from_simplices(&complex, &(tc_simplex){.dim = 13}, 1, context) == TC_LIMIT);
    REQUIRE(tc_complex_from_simplices(&complex, &(tc_simplex){0}, 1, context) == TC_OK);
    CHECK(tc_complex_diagram(&diagram, &complex, 1, 4, false, context) == TC_BAD_INPUT);
    tc_complex_clear(&complex);
}
