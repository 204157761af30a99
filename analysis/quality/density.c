#include "analysis/quality/density.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/quality/survey.h"

tc_status tc_densities_init(tc_densities *densities, const tc_space *space, tc_context *context)
{
    *densities = (tc_densities){0};
    tc_density_survey survey;
    tc_status status = tc_density_survey_init(&survey, space, context);
    if (status == TC_OK)
        status = tc_density_survey_finish(densities, &survey, context);
    tc_density_survey_clear(&survey);
    return status;
}

void tc_densities_clear(tc_densities *densities)
{
    free(densities->sums);
    *densities = (tc_densities){0};
}

double tc_total_density(const tc_densities *densities, size_t sigma)
{
    double sum = 0;
    for (size_t i = 0; i < densities->count; i++)
        sum += densities->sums[i][sigma];
    return sum;
}

/* Adding q - p to each term p log(p / q) leaves the sum as it is, and no term negative. */
void tc_compare_densities(double kl[TC_SIGMAS], const tc_densities *data,
                          const tc_densities *embedding)
{
    for (size_t sigma = 0; sigma < TC_SIGMAS; sigma++) {
        double data_total = tc_total_density(data, sigma),
               embedding_total = tc_total_density(embedding, sigma);
        kl[sigma] = 0;
        for (size_t i = 0; i < data->count; i++) {
            double p = data->sums[i][sigma] / data_total;
            double ratio = embedding->sums[i][sigma] / embedding_total / p;
            kl[sigma] += p * fmax(ratio - 1 - log(ratio), 0);
        }
    }
}

tc_status tc_check_embedded_rows(size_t data, size_t embedding, tc_context *context)
{
    if (data == embedding)
        return TC_OK;
    return tc_fail(context, TC_BAD_INPUT,
                   "the data has %zu rows and the embedding has %zu, but they must correspond row "
                   "for row",
                   data, embedding);
}

tc_status tc_name_side(tc_status status, bool is_embedding, tc_context *context)
{
    if (status == TC_BAD_INPUT || status == TC_LIMIT)
        tc_locate_message(context, is_embedding ? "the embedding" : "the data");
    return status;
}

tc_status tc_density_divergences(double kl[TC_SIGMAS], const tc_densities *data,
                                 const tc_space *embedding, tc_context *context)
{
    TC_TRY(tc_check_embedded_rows(data->count, embedding->count, context));
    tc_densities embedded;
    tc_status status = tc_densities_init(&embedded, embedding, context);
    if (status == TC_OK)
        tc_compare_densities(kl, data, &embedded);
    tc_densities_clear(&embedded);
    return tc_name_side(status, true, context);
}
