/* Random streams. Each trial takes its own, derived from (seed, trial), so that results depend on
 * neither the number of threads nor the order of the work. */
#ifndef TC_CORE_NUMBERS_RANDOM_H
#define TC_CORE_NUMBERS_RANDOM_H

#include <stdint.h>

/* xoshiro256** of Blackman and Vigna. GSL's generators keep only 32 bits of a seed. */
typedef struct {
    uint64_t state[4];
} tc_random;

tc_random tc_random_stream(uint64_t seed, uint64_t stream);

uint64_t tc_random_bits(tc_random *random);

/* Exactly uniform on 0 to count - 1, for count > 0. */
uint64_t tc_random_below(tc_random *random, uint64_t count);

/* In [0, 1). */
double tc_random_uniform(tc_random *random);

double tc_random_normal(tc_random *random);

#endif
