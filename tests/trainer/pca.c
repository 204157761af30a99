#include "trainer/pca.h"

#include <gsl/gsl_eigen.h>
#include <gsl/gsl_sort_vector.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/core/clouds.h"

enum { MOST_COLUMNS = 110 };

typedef enum { FLAT, FALLING, LOW_RANK, ONE_HUGE_COLUMN, CONSTANT, SPECTRA } spectrum;

static void draw_rows(tc_array *array, spectrum kind, tc_random *random)
{
    for (size_t i = 0; i < array->rows; i++) {
        double shared[] = {tc_random_normal(random), tc_random_normal(random)};
        for (size_t k = 0; k < array->columns; k++) {
            double place = (double)k, noise = tc_random_normal(random);
            const double values[] = {[FLAT] = noise,
                                     [FALLING] = noise / (place + 1) + shared[0] * sin(place) / 9,
                                     [LOW_RANK] = shared[0] * sin(place) + shared[1] * place / 50,
                                     [ONE_HUGE_COLUMN] = noise * (k ? 1 / sqrt(place) : 1e4),
                                     [CONSTANT] = place};
            tc_array_row(array, i)[k] = values[kind] + 3;
        }
    }
}

/* In double precision, from the same floats. */
typedef struct {
    double mean[MOST_COLUMNS], values[MOST_COLUMNS], matrix[MOST_COLUMNS][MOST_COLUMNS];
} covariance;

static void find_covariance(covariance *self, const tc_array *rows)
{
    size_t d = rows->columns;
    double n = (double)rows->rows;
    memset(self, 0, sizeof *self);
    for (size_t k = 0; k < d; k++) {
        for (size_t i = 0; i < rows->rows; i++)
            self->mean[k] += tc_array_row(rows, i)[k];
        self->mean[k] /= n;
    }
    for (const double *row = rows->values; row != tc_array_row(rows, rows->rows); row += d)
        for (size_t j = 0; j < d; j++)
            for (size_t k = 0; k < d; k++)
                self->matrix[j][k] += (row[j] - self->mean[j]) * (row[k] - self->mean[k]) / n;
    covariance spent = *self;
    gsl_matrix_view matrix = gsl_matrix_view_array_with_tda(*spent.matrix, d, d, MOST_COLUMNS);
    gsl_vector_view values = gsl_vector_view_array(self->values, d);
    gsl_eigen_symm_workspace *work = gsl_eigen_symm_alloc(d);
    gsl_eigen_symm(&matrix.matrix, &values.vector, work);
    gsl_eigen_symm_free(work);
    gsl_sort_vector(&values.vector);
    gsl_vector_reverse(&values.vector);
}

static void check_component(const tc_pca *pca, size_t i, const covariance *expected, double floor)
{
    size_t d = pca->dimension;
    const float *component = pca->components + i * d;
    double value = expected->values[i], residual = 0, least = 0, greatest = 0;
    for (size_t j = 0; j < d; j++) {
        double image = 0;
        for (size_t k = 0; k < d; k++)
            image += expected->matrix[j][k] * component[k];
        residual = hypot(residual, image - value * component[j]);
        least = fmin(least, component[j]);
        greatest = fmax(greatest, component[j]);
    }
    CHECK(fabs(pca->variances[i] - value) <= 1e-5 * fabs(value) + floor);
    CHECK(residual <= 2e-5 * fabs(value) + 2e-6 * expected->values[0]);
    CHECK(greatest >= -least);
    for (size_t other = 0; other <= i; other++) {
        double dot = 0;
        for (size_t k = 0; k < d; k++)
            dot += (double)component[k] * pca->components[other * d + k];
        CHECK(fabs(dot - (other == i)) < 1e-6);
    }
}

static void check_pca(const tc_pca *pca, const tc_array *rows, spectrum kind)
{
    covariance expected;
    find_covariance(&expected, rows);
    double total = 0;
    for (size_t k = 0; k < rows->columns; k++) {
        CHECK(fabs(pca->mean[k] - expected.mean[k]) <= 1e-7 * fabs(expected.mean[k]));
        total += expected.matrix[k][k];
    }
    CHECK(fabs(pca->total_variance - total) <= 1e-10 * total);
    /* One huge column must not drown the variances of the others. */
    double floor = expected.values[0] * (kind == ONE_HUGE_COLUMN ? 1e-10 : 1e-6);
    for (size_t i = 0; i < pca->count; i++)
        check_component(pca, i, &expected, floor);
}

TEST(principal_components_are_the_leading_eigenvectors)
{
    static const double scales[] = {1, 1, 0x1p-90, 0x1p90};
    for (size_t index = 0; index < test_cases(30); index++) {
        tc_random random = test_random(index);
        tc_context *context = test_varied_context(&random);
        spectrum kind = (spectrum)(index % SPECTRA);
        size_t d = 1 + tc_random_below(&random, MOST_COLUMNS);
        size_t n = 1 + tc_random_below(&random, index % 2 ? 300 : 40);
        size_t count = 1 + tc_random_below(&random, index % 7 && d > 4 ? 4 : d);
        bool naive = index % 11 == 0;
        test_describe("%zu of %zu by %zu, spectrum %d", count, n, d, (int)kind);

        tc_array all, scaled = {0};
        REQUIRE(tc_array_init(&all, 2 * n, d, context) == TC_OK);
        draw_rows(&all, kind, &random);
        uint32_t picks[300];
        for (size_t i = 0; i < n; i++)
            picks[i] = (uint32_t)(2 * i + tc_random_below(&random, 2));
        tc_samples samples = {2 * n, {1, d, 1}, .storage = TC_STORED_DOUBLES, .values = all.values};
        tc_part part = {&samples, n, picks};
        tc_scaling scaling = {0};
        const double *scale = &scales[tc_random_below(&random, TC_COUNT(scales))];
        for (size_t k = 0; k < 2 * n * d; k++)
            all.values[k] = (float)all.values[k];
        REQUIRE(tc_scaling_set(&scaling, &(double){0}, scale, 1, context) == TC_OK);
        REQUIRE(tc_scale_to_array(&scaled, &part, &scaling, context) == TC_OK);

        tc_pca pca, again;
        REQUIRE(tc_fit_pca(&pca, &part, &scaling, count, naive, context) == TC_OK);
        check_pca(&pca, &scaled, kind);
        context->threads = context->threads == 1 ? 2 : 1;
        REQUIRE(tc_fit_pca(&again, &part, &scaling, count, naive, context) == TC_OK);
        CHECK(memcmp((void *)pca.components, again.components, count * d * sizeof(float)) == 0);
        tc_pca_clear(&again);
        CHECK(tc_fit_pca(&again, &part, &scaling, d + 1, naive, context) == TC_BAD_INPUT);
        tc_pca_clear(&pca);
        tc_scaling_clear(&scaling);
        tc_array_clear(&scaled);
        tc_array_clear(&all);
    }
}
