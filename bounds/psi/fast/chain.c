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

static void solve(queue *waiting, tc_mass_job *jobs, size_t count)
{
    const tc_psi_kernels *kernels = TC_SELECT_KERNEL(tc_psi_kernels, waiting->context->isa);
    kernels->mass(jobs, count, &waiting->tables->guesses);
}

static bool is_solved(const tc_mass_job *job)
{
    return job->stays || isfinite(job->q.radius);
}

/* Chains converge on the mass where growth stops, and within rounding of it the kernel cannot tell
 * whether R = p. A start moved a little outwards is a bound just the same, and is clear of it. */
static void solve_from_further_out(queue *waiting, tc_mass_job *job, int side)
{
    job->p = bound_of((tc_pair_ball){job->p, 0x1p-76 * job->p.high}, side);
    job->rest = tc_pair_complement(job->p);
    solve(waiting, job, 1);
}

static tc_status flush(queue *waiting)
{
    solve(waiting, waiting->jobs, waiting->count);
    for (size_t i = 0; i < waiting->count; i++) {
        tc_mass_job *job = &waiting->jobs[i];
        tc_fast_chain *chain = waiting->owners[i].chain;
        int side = waiting->owners[i].side;
        if (!is_solved(job) && chain->reached >= waiting->l)
            solve_from_further_out(waiting, job, side);
        if (job->stays && side == ABOVE)
            chain->ceiling = job->p;
        if (is_solved(job))
            raise_to(&chain->links[waiting->l][side], job->stays ? job->p : bound_of(job->q, side));
        else
            give_up(chain, waiting->l);
    }
    waiting->count = 0;
    return tc_check_cancelled(waiting->context);
}

static double gap_between(tc_pair below, tc_pair above)
{
    return (above.high - below.high) + (above.low - below.low);
}

/* Queues R(G(l - j), j) for each j and side. R is constant in j from b - 1, and G rises. */
static tc_status extend(queue *waiting, tc_fast_chain *chain)
{
    ulong l = waiting->l, b = chain->at->b;
    if (chain->ceiling.high > 0 &&
        gap_between(chain->links[l - 1][BELOW], chain->ceiling) < 0x1p-70) {
        chain->links[l][BELOW] = chain->links[l - 1][BELOW];
        chain->links[l][ABOVE] = chain->ceiling;
        return TC_OK;
    }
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
            waiting->owners[waiting->count++].side = side;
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
        TC_TRY(tc_chain_progress(chains[0].at, waiting->l, waiting->context));
    }
    return TC_OK;
}

tc_status tc_chain_progress(const tc_case *at, ulong l, tc_context *context)
{
    double done = (double)(l * tc_psi_terms(at->b, l)),
           all = (double)(at->l * tc_psi_terms(at->b, at->l));
    return tc_progress(context, "chaining", l < at->l ? done / all : 1);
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

    tc_pair_ball ball = {below,
                         1.01 * fabs(gap_between(below, above)) + TC_PAIR_ERROR * above.high};
    bool settled = tc_pair_enclose(enclosure, ball, (tc_value_facts){true, -1}, digits, tables);
    tc_leave_fast_rounding(saved);
    return settled;
}
