/* Sets of small integers, as arrays of 64-bit words. */
#ifndef TC_PERSISTENCE_RIPS_BITS_H
#define TC_PERSISTENCE_RIPS_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TC_NO_BIT SIZE_MAX

static inline size_t tc_words_for(size_t bits)
{
    return (bits + 63) / 64;
}

enum { TC_LINE_WORDS = 8 }; /* in a cache line, and in the widest vector */

static inline size_t tc_whole_lines(size_t words)
{
    return (words + TC_LINE_WORDS - 1) / TC_LINE_WORDS * TC_LINE_WORDS;
}

/* The first word from here on that starts a cache line. */
static inline uint64_t *tc_next_line(uint64_t *words)
{
    return words + -((uintptr_t)words / sizeof *words) % TC_LINE_WORDS;
}

static inline uint64_t tc_bit(size_t member)
{
    return (uint64_t)1 << member % 64;
}

static inline bool tc_has_bit(const uint64_t *set, size_t member)
{
    return set[member / 64] >> member % 64 & 1;
}

/* The lowest member in a word of a set, given as `bits`, which is not zero. */
static inline size_t tc_lowest_bit(size_t word, uint64_t bits)
{
    return 64 * word + (size_t)__builtin_ctzll(bits);
}

/* The lowest member that is at least `from`, or TC_NO_BIT. */
static inline size_t tc_next_bit(const uint64_t *set, size_t words, size_t from)
{
    uint64_t wanted = -tc_bit(from);
    for (size_t word = from / 64; word < words; word++, wanted = UINT64_MAX)
        if (set[word] & wanted)
            return tc_lowest_bit(word, set[word] & wanted);
    return TC_NO_BIT;
}

#endif
