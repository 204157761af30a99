#include "bounds/psi/fast/chain.h"

#include <math.h>

#include "bounds/psi/fast/stage.h"
#include "core/runtime/rounding.h"

enum { BELOW, ABOVE };

/* Roots that wait for the kernel, each a candidate for one bound on link l of its chain. */
typedef struct {
    tc_mass_job jobs[TC_FAST_CASES];
    struct {
        tc_fast_chain *chain;
        int side;
        tc_pair start;
    } owners[TC_FAST_CASES];
    size_t count;
    ulong l;
    tc_pair_tables *tables;
    tc_context *context;
} queue;

/* Moves outwards by the radius, and by more than this step's own rounding. */
static tc_pair bound_of(tc_pair_ball ball, int side)
{
    double move = 1.01 * ball.radius + TC_PAIR_ERROR * ball.middle.high;
    return tc_pair_of_sum(ball.middle.high, ball.middle.low + (side == ABOVE ? move : -move));
}

static void raise_to(tc_pair *bound, tc_pair candidate)
{
    if (candidate.high > bound->high ||
        (candidate.high == bound->high && candidate.low > bound->low))
        *bound = candidate;
}

static void give_up(tc_fast_chain *chain, ulong l)
{
    chain->reached = FLINT_MIN(chain->reached, l - 1);
}

static tc_status flush(queue *waiting)
{
    TC_SELECT_KERNEL(tc_psi_kernels, waiting->context->isa)->mass(waiting->jobs, waiting->count);
    for (size_t i = 0; i < waiting->count; i++) {
        const tc_mass_job *job = &waiting->jobs[i];
        tc_fast_chain *chain = waiting->owners[i].chain;
        int side = waiting->owners[i].side;
        if (job->stays)
            raise_to(&chain->links[waiting->l][side], waiting->owners[i].start);
        else if (isfinite(job->q.radius))
            raise_to(&chain->links[waiting->l][side], bound_of(job->q, side));
        else
            give_up(chain, waiting->l);
    }
    waiting->count = 0;
    return tc_check_cancelled(waiting->context);
}

/* Queues R(G(l - j), j) for each j and side. R is constant in j from b - 1, and G rises. */
static tc_status extend(queue *waiting, tc_fast_chain *chain)
{
    ulong l = waiting->l, b = chain->at->b;
    tc_mass_job job;
    if (!tc_mass_job_init(&job, chain->at->p, chain->at, waiting->tables)) {
        give_up(chain, l);
        return TC_OK;
    }
    if (l == 1)
        for (int side = BELOW; side <= ABOVE; side++)
            chain->links[0][side] =
                bound_of((tc_pair_ball){job.p, TC_PAIR_ERROR * job.p.high}, side);
    chain->links[l][BELOW] = chain->links[l][ABOVE] = (tc_pair){0};
    for (ulong j = 1; j <= tc_psi_terms(b, l); j++) {
        job.shape = tc_shape_of(waiting->tables, b, j);
        for (int side = BELOW; side <= ABOVE; side++) {
            job.p = chain->links[l - j][side];
            job.rest = tc_pair_complement(job.p);
            waiting->jobs[waiting->count] = job;
            waiting->owners[waiting->count].chain = chain;
            waiting->owners[waiting->count].side = side;
            waiting->owners[waiting->count++].start = job.p;
            if (waiting->count == TC_FAST_CASES)
                TC_TRY(flush(waiting));
        }
    }
    return TC_OK;
}

static tc_status advance(queue *waiting, tc_fast_chain *chains, size_t count)
{
    for (size_t i = 0; i < count; i++)
        chains[i].reached = chains[i].at->l;
    for (bool unfinished = true; unfinished; waiting->l++) {
        unfinished = false;
        for (size_t i = 0; i < count; i++) {
            if (chains[i].reached >= waiting->l) {
                TC_TRY(extend(waiting, &chains[i]));
                unfinished = true;
            }
        }
        TC_TRY(flush(waiting));
    }
    return TC_OK;
}

tc_status tc_fast_chains(tc_fast_chain *chains, size_t count, tc_pair_tables *tables,
                         tc_context *context)
{
    tc_float_state saved = tc_enter_fast_rounding();
    queue waiting = {.l = 1, .tables = tables, .context = context};
    tc_status status = advance(&waiting, chains, count);
    tc_leave_fast_rounding(saved);
    return status;
}

bool tc_fast_chain_enclose(tc_enclosure *enclosure, const tc_fast_chain *chain, ulong l,
                           slong digits, tc_pair_tables *tables)
{
    if (l > chain->reached)
        return false;
    tc_float_state saved = tc_enter_fast_rounding();
    tc_pair below = chain->links[l][BELOW], above = chain->links[l][ABOVE];
    double width = (above.high - below.high) + (above.low - below.low);
    tc_pair_ball ball = {below, 1.01 * fabs(width) + TC_PAIR_ERROR * above.high};
    bool settled = tc_pair_enclose(enclosure, ball, (tc_value_facts){true, -1}, digits, tables);
    tc_leave_fast_rounding(saved);
    return settled;
}
