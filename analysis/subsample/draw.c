#include "analysis/subsample/draw.h"

typedef unsigned __int128 wide;

void tc_draw_subset(uint32_t *subset, uint32_t *deck, size_t n, size_t m, tc_random random)
{
    for (size_t k = 0; k < m; k++) {
        size_t place = k + tc_random_below(&random, n - k);
        subset[k] = deck[place];
        deck[place] = deck[k];
    }
    /* A place from m up has changed only if its own card was drawn. */
    for (size_t k = 0; k < m; k++) {
        deck[k] = (uint32_t)k;
        deck[subset[k]] = subset[k];
    }
}

uint64_t tc_subset_count(size_t n, size_t m)
{
    wide count = 1;
    for (size_t k = 0; k < m && k < n - m && count < UINT64_MAX; k++)
        count = count * (n - k) / (k + 1);
    return count < UINT64_MAX ? (uint64_t)count : UINT64_MAX;
}

void tc_nth_subset(uint32_t *subset, size_t n, size_t m, uint64_t number)
{
    uint64_t ways = tc_subset_count(n, m);
    for (size_t point = 0, k = 0; k < m; point++) {
        uint64_t with_point = (uint64_t)((wide)ways * (m - k) / (n - point));
        if (number < with_point) {
            subset[k++] = (uint32_t)point;
            ways = with_point;
        } else {
            number -= with_point;
            ways -= with_point;
        }
    }
}

void tc_next_subset(uint32_t *subset, size_t n, size_t m)
{
    size_t k = m - 1;
    while (subset[k] == n - m + k)
        k--;
    for (subset[k++]++; k < m; k++)
        subset[k] = subset[k - 1] + 1;
}
