#include <math.h>

#include "trainer/losses/fit.h"

tc_fit tc_cross_entropy(float *gradient, tc_rows logits, const uint32_t *classes,
                        const float *copies)
{
    double members = 0;
    for (size_t i = 0; i < logits.count; i++)
        members += copies ? copies[i] : 1;
    tc_fit sums = {0};
    for (size_t i = 0; i < logits.count; i++, gradient += logits.columns) {
        const float *row = tc_nth_row(logits, i);
        size_t best = 0;
        for (size_t k = 1; k < logits.columns; k++)
            best = row[k] > row[best] ? k : best;
        double total = 0, weight = copies ? copies[i] : 1;
        for (size_t k = 0; k < logits.columns; k++)
            total += gradient[k] = expf(row[k] - row[best]);
        /* Before rounding, so that a confident right answer keeps its small gradient. */
        gradient[classes[i]] = (float)(gradient[classes[i]] - total);
        float factor = (float)(weight / (members * total));
        for (size_t k = 0; k < logits.columns; k++)
            gradient[k] *= factor;
        sums.loss += weight * (log(total) + ((double)row[best] - row[classes[i]]));
        sums.error += best == classes[i] ? 0 : weight;
    }
    return (tc_fit){sums.loss / members, sums.error / members};
}
