/* The chained bound through the vector kernels. */
#ifndef TC_BOUNDS_PSI_FAST_CHAIN_H
#define TC_BOUNDS_PSI_FAST_CHAIN_H

#include "bounds/psi/case.h"
#include "bounds/psi/fast/pairs.h"

typedef struct {
    const tc_case *at;   /* p, b, c, and the greatest l wanted */
    tc_pair (*links)[2]; /* room for l + 1 pairs of bounds on G: [0] below and [1] above */
    ulong reached;       /* set to the last l whose bounds were found, or 0 */
    tc_pair ceiling; /* set to a mass above p that does not grow, and so bounds every link; or 0 */
} tc_fast_chain;

/* Advances all the chains together, which keeps the vectors full. */
tc_status tc_fast_chains(tc_fast_chain *chains, size_t count, tc_pair_tables *tables,
                         tc_context *context);

/* Reports that link l of a chain is done. Later links have more candidates. */
tc_status tc_chain_progress(const tc_case *at, ulong l, tc_context *context);

/* As tc_pair_enclose, for G(l). */
bool tc_fast_chain_enclose(tc_enclosure *enclosure, const tc_fast_chain *chain, ulong l,
                           slong digits, tc_pair_tables *tables);

#endif
