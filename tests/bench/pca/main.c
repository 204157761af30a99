/* bench-pca FILE COUNT: the least seconds that a fit takes, then its components, one a line. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "trainer/pca.h"

enum { MOST_FITS = 20 };

static const double budget = 0.5;

static tc_status time_fits(const tc_part *part, const tc_scaling *scaling, size_t count,
                           tc_context *context)
{
    tc_pca pca = {0};
    double best = INFINITY, end = tc_seconds() + budget;
    for (int fit = 0; fit < MOST_FITS && tc_seconds() < end; fit++) {
        tc_pca_clear(&pca);
        double start = tc_seconds();
        TC_TRY(tc_fit_pca(&pca, part, scaling, count, false, context));
        best = fmin(best, tc_seconds() - start);
    }
    printf("%g\n", best);
    for (size_t k = 0; k < pca.count * pca.dimension; k++)
        printf("%.9g%c", pca.components[k], (k + 1) % pca.dimension ? ' ' : '\n');
    tc_pca_clear(&pca);
    return TC_OK;
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("usage: bench-pca FILE COUNT\n", stderr);
        return 2;
    }
    tc_context context;
    tc_context_init(&context);
    tc_samples samples = {0};
    tc_scaling scaling = {0};
    tc_status status = tc_read_samples(&samples, arguments[1], &(tc_samples_format){0}, &context);
    tc_part all = tc_all_samples(&samples);
    if (status == TC_OK)
        status = tc_scaling_fit(&scaling, TC_SCALING_NONE, &all, &context);
    if (status == TC_OK)
        status = time_fits(&all, &scaling, strtoul(arguments[2], NULL, 10), &context);
    if (status != TC_OK)
        fprintf(stderr, "bench-pca: %s\n", context.message);
    tc_scaling_clear(&scaling);
    tc_samples_clear(&samples);
    return status != TC_OK;
}
