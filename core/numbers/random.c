#include "core/numbers/random.h"

#include <gsl/gsl_randist.h>

static uint64_t split_mix(uint64_t *counter)
{
    uint64_t bits = *counter += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

tc_random tc_random_stream(uint64_t seed, uint64_t stream)
{
    /* The first two words determine (seed, stream), so no two streams start alike. */
    tc_random random = {{split_mix(&seed)}};
    uint64_t counter = random.state[0] ^ stream;
    for (int word = 1; word < 4; word++)
        random.state[word] = split_mix(&counter);
    return random;
}

static uint64_t rotate_left(uint64_t bits, int by)
{
    return bits << by | bits >> (64 - by);
}

uint64_t tc_random_bits(tc_random *random)
{
    uint64_t *state = random->state;
    uint64_t bits = rotate_left(state[1] * 5, 7) * 9, shifted = state[1] << 17;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotate_left(state[3], 45);
    return bits;
}

uint64_t tc_random_below(tc_random *random, uint64_t count)
{
    for (;;) {
        unsigned __int128 product = (unsigned __int128)tc_random_bits(random) * count;
        uint64_t fraction = (uint64_t)product;
        if (fraction >= count || fraction >= -count % count)
            return (uint64_t)(product >> 64);
    }
}

double tc_random_uniform(tc_random *random)
{
    return (double)(tc_random_bits(random) >> 11) * 0x1p-53;
}

static unsigned long next_word(void *random)
{
    return (unsigned long)(tc_random_bits(random) >> 32);
}

static double next_uniform(void *random)
{
    return tc_random_uniform(random);
}

double tc_random_normal(tc_random *random)
{
    static const gsl_rng_type type = {.name = "topocert",
                                      .max = UINT32_MAX,
                                      .size = sizeof *random,
                                      .get = next_word,
                                      .get_double = next_uniform};
    /* Not the ziggurat, which draws 24 bits a value, so that large samples repeat values. */
    return gsl_ran_gaussian_ratio_method(&(gsl_rng){&type, random}, 1);
}
