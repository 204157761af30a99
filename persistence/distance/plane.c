#include "persistence/distance/plane.h"

#include <stdlib.h>

static void add_term(tc_norm *norm, double term)
{
    double sum = norm->sum + term;
    norm->lost += norm->sum > term ? (norm->sum - sum) + term : (term - sum) + norm->sum;
    norm->sum = sum;
}

/* The unit is a power of two, which rounds nothing, unless the order is too high for that. */
void tc_norm_add(tc_norm *norm, double value, double times)
{
    if (isinf(norm->order) || isinf(value) || isinf(norm->unit) || value == 0) {
        norm->unit = fmax(norm->unit, value);
        return;
    }
    if (value > norm->unit) {
        double unit = norm->order <= 64 ? ldexp(2, ilogb(value)) : value;
        double shrink = pow(norm->unit / unit, norm->order);
        *norm = (tc_norm){norm->order, unit, norm->sum * shrink, norm->lost * shrink};
    }
    add_term(norm, times * pow(value / norm->unit, norm->order));
}

double tc_norm_value(const tc_norm *norm)
{
    if (isinf(norm->order) || isinf(norm->unit))
        return norm->unit;
    double sum = norm->sum + norm->lost;
    return norm->unit * (norm->order == 2 ? sqrt(sum) : pow(sum, 1 / norm->order));
}

static int compare_sites(const void *first, const void *second)
{
    const tc_site *a = first, *b = second;
    if (a->birth != b->birth)
        return a->birth < b->birth ? 1 : -1;
    if (a->death != b->death)
        return a->death < b->death ? 1 : -1;
    return (a->item < b->item) - (a->item > b->item);
}

void tc_sort_sites(tc_sites sites)
{
    qsort(sites.sites, sites.count, sizeof *sites.sites, compare_sites);
}
