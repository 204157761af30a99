#include "core/select.h"

#include <stdbool.h>

#include "core/numbers/random.h"

enum { FEWEST_TO_SAMPLE = 256, MOST_SAMPLES = 255 };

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

static size_t random_place(tc_random *random, size_t count)
{
    return (tc_random_bits(random) >> 32) * count >> 32;
}

static double median_of_three(const tc_keyed *entries, size_t count, tc_random *random)
{
    double keys[3];
    for (int k = 0; k < 3; k++)
        keys[k] = entries[random_place(random, count)].key;
    double low = keys[0] < keys[1] ? keys[0] : keys[1];
    double high = keys[0] > keys[1] ? keys[0] : keys[1];
    high = high < keys[2] ? high : keys[2];
    return low > high ? low : high;
}

/* A key from a little past the rank, seen from the nearer end, so that few entries are left. */
static double sampled_pivot(const tc_keyed *entries, size_t count, size_t rank, tc_random *random)
{
    tc_keyed sample[MOST_SAMPLES] = {0};
    size_t size = count / 16 < MOST_SAMPLES ? count / 16 : MOST_SAMPLES;
    for (size_t k = 0; k < size; k++)
        sample[k] = entries[random_place(random, count)];
    size_t margin = size / 32 + 1, place = rank * size / count;
    place = 2 * rank < count ? place + margin : place - margin;
    tc_select(sample, size, place);
    return sample[place].key;
}

void tc_select(tc_keyed *entries, size_t count, size_t rank)
{
    tc_random random = tc_random_stream(0, count);
    while (count > 1) {
        double pivot = count < FEWEST_TO_SAMPLE ? median_of_three(entries, count, &random)
                                                : sampled_pivot(entries, count, rank, &random);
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
