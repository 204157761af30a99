/* The n variables are the points of a Poisson process of rate n on [0, 1], given that it has n. The
 * law of its count is carried from step to step, and counts that cross are dropped. Every term is
 * positive, so dropping unlikely ones too only lowers the chance of not crossing. */
#include "bounds/band/crossing.h"

#include <math.h>
#include <string.h>

#include "core/runtime/memory.h"
#include "core/runtime/simd.h"

#define NEGLIGIBLE 0x1p-60

enum { STRIP_VECTORS = 4, STRIP = STRIP_VECTORS * TC_DOUBLE_LANES };

/* Weights of the counts from `least` to `greatest`, indexed by count, with room for a strip on
 * either side. */
typedef struct {
    double *weights;
    size_t least, greatest;
} law;

/* The greatest count that set_poisson reaches for a mean of at most `trials`. */
static size_t poisson_reach(size_t trials)
{
    return trials + 10 * (size_t)sqrt((double)trials) + 64;
}

/* Poisson weights in units of the one at the mode. Returns their sum, of which each tail left out
 * is at most (mean + 1) NEGLIGIBLE. */
static double set_poisson(law *poisson, double mean)
{
    double *weights = poisson->weights, sum = 1;
    size_t low = (size_t)mean, high = low;
    weights[low] = 1;
    for (; low > 0 && weights[low] > NEGLIGIBLE; low--)
        sum += weights[low - 1] = weights[low] * ((double)low / mean);
    for (; weights[high] > NEGLIGIBLE; high++)
        sum += weights[high + 1] = weights[high] * (mean / (double)(high + 1));
    poisson->least = low;
    poisson->greatest = high;
    return sum;
}

/* A weight takes 4 roundings a place, two of them in the mean, and their sum takes 5. Convolving
 * takes one more. The rest covers the tails. */
static double count_roundings(const law *poisson, double mean)
{
    return 10 * (double)(poisson->greatest - poisson->least + 1) + mean / 64 + 4;
}

/* Sets STRIP weights from `first` on. Each is summed in the same order for any width of vector. */
static void convolve_strip(law *to, size_t first, const law *from, const law *poisson)
{
    tc_vd sums[STRIP_VECTORS] = {0};
    size_t more = first > from->greatest + poisson->least ? first - from->greatest : poisson->least;
    for (; more <= poisson->greatest && from->least + more < first + STRIP; more++) {
        const double *sources = from->weights + ((ptrdiff_t)first - (ptrdiff_t)more);
#pragma GCC unroll 4
        for (size_t v = 0; v < STRIP_VECTORS; v++)
            sums[v] += poisson->weights[more] * tc_vd_load(sources + v * TC_DOUBLE_LANES);
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < STRIP_VECTORS; v++)
        tc_vd_store(to->weights + first + v * TC_DOUBLE_LANES, sums[v]);
}

static void convolve(law *to, law *from, law *poisson, double sum)
{
    for (size_t more = poisson->least; more <= poisson->greatest; more++)
        poisson->weights[more] /= sum;
    memset(from->weights + from->least - STRIP, 0, STRIP * sizeof(double));
    memset(from->weights + from->greatest + 1, 0, STRIP * sizeof(double));
    for (size_t first = to->least; first <= to->greatest; first += STRIP)
        convolve_strip(to, first, from, poisson);
}

/* By Bernstein's inequality, fewer points lie below `height` with chance under e^-rarity. */
static size_t least_likely_count(size_t trials, double height, double rarity)
{
    double mean = (double)trials * height;
    return (size_t)fmax(0, mean - sqrt(2 * rarity * mean * (1 - height)) - 2 * rarity / 3);
}

static tc_status follow(double *chance, const tc_boundary *boundary, double rarity, law now,
                        law next, law poisson, tc_context *context)
{
    size_t n = boundary->trials;
    double height = 0, roundings = 8;
    now.weights[0] = 1;
    for (size_t j = 0; j <= boundary->count; j++) {
        TC_TRY(tc_check_cancelled(context));
        tc_step step = j < boundary->count ? boundary->steps[j] : (tc_step){n + 1, 1};
        size_t least = j < boundary->count ? least_likely_count(n, step.height, rarity) : n;
        next.greatest = step.rank - 1;
        next.least = least < next.greatest ? least : next.greatest;

        double mean = (double)n * (step.height - height);
        double sum = set_poisson(&poisson, mean);
        convolve(&next, &now, &poisson, sum);
        roundings += count_roundings(&poisson, mean);
        height = step.height;
        law spent = now;
        now = next;
        next = spent;
    }
    /* Given n points, which has a chance of at most 1 / sum. */
    double safe = now.weights[n] * set_poisson(&poisson, (double)n);
    roundings += count_roundings(&poisson, (double)n);
    *chance = fmin(1, 1 - safe + roundings * 0x1p-52);
    return TC_OK;
}

tc_status TC_KERNEL(tc_crossing_chance)(double *chance, const tc_boundary *boundary, double slack,
                                        tc_context *context)
{
    size_t room = poisson_reach(boundary->trials) + 1 + STRIP;
    double *weights = tc_allocate(3 * room + STRIP, sizeof *weights, context);
    if (!weights)
        return TC_NO_MEMORY;
    double *first = weights + STRIP;
    tc_status status = follow(chance, boundary, log((double)(boundary->count + 1) / slack),
                              (law){.weights = first}, (law){.weights = first + room},
                              (law){.weights = first + 2 * room}, context);
    free(weights);
    return status;
}
