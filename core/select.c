#include "core/select.h"

#include <stdbool.h>

#include "core/numbers/random.h"

/* Moves the keys below the pivot, or up to it, to the front. There is no branch to mispredict. */
static inline size_t partition(tc_keyed *entries, size_t count, double pivot, bool inclusive)
{
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        tc_keyed entry = entries[i];
        entries[i] = entries[front];
        entries[front] = entry;
        front += inclusive ? entry.key <= pivot : entry.key < pivot;
    }
    return front;
}

static double median_of_three(const tc_keyed *entries, size_t count, tc_random *random)
{
    double keys[3];
    for (int k = 0; k < 3; k++)
        keys[k] = entries[(tc_random_bits(random) >> 32) * count >> 32].key;
    double low = keys[0] < keys[1] ? keys[0] : keys[1];
    double high = keys[0] > keys[1] ? keys[0] : keys[1];
    high = high < keys[2] ? high : keys[2];
    return low > high ? low : high;
}

void tc_select(tc_keyed *entries, size_t count, size_t rank)
{
    tc_random random = tc_random_stream(0, count);
    while (count > 1) {
        double pivot = median_of_three(entries, count, &random);
        size_t front = partition(entries, count, pivot, false);
        if (front == 0) {
            front = partition(entries, count, pivot, true);
            if (rank < front)
                return;
        }
        if (rank < front) {
            count = front;
        } else {
            entries += front;
            count -= front;
            rank -= front;
        }
    }
}
