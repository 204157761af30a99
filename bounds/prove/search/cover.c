/* Branch and bound: cuts the box until the claim is evident on each piece. */
#include "bounds/prove/search/rules.h"

#include "core/runtime/memory.h"

/* Pieces are taken oldest first, which finds counterexamples soonest, until this many wait. */
enum { LONGEST_QUEUE = 8192, BRIEF_PIECES = 8, BRIEF_WORK = 50000 };

typedef struct {
    tc_box box;
    int cuts;
} piece;

typedef struct {
    tc_search *search;
    const tc_goal *goal;
    int variables[TC_BOX_VARIABLES], dimension;
    tc_term *slopes[TC_BOX_VARIABLES];
    piece *queue;
    size_t first, end, capacity;
    bool abandoned;
    tc_box remaining;
    /* The other rules get `trial` work on a piece, while what they have wasted stays in bounds. */
    int64_t trial, credit;
} cover;

static void push(cover *self, const piece *item)
{
    if (self->first > self->end / 2) {
        memmove(self->queue, self->queue + self->first, (self->end - self->first) * sizeof *item);
        self->end -= self->first;
        self->first = 0;
    }
    tc_terms *terms = &self->search->terms;
    if (tc_reserve(&self->queue, &self->capacity, self->end + 1, sizeof *item, terms->context) ==
        TC_OK)
        self->queue[self->end++] = *item;
    else
        terms->spoilt = true;
}

static void abandon(cover *self, const tc_box *box)
{
    if (!self->abandoned)
        self->remaining = *box;
    self->abandoned = true;
    for (int x = 0; x < box->count; x++) {
        tc_range *hull = &self->remaining.ranges[x];
        for (int side = 0; side < 2; side++) {
            tc_term *end = box->ranges[x].ends[side];
            int outwards = fmpq_cmp(end->number, hull->ends[side]->number) * (side ? 1 : -1);
            if (outwards > 0 || (outwards == 0 && !box->ranges[x].open[side])) {
                hull->ends[side] = end;
                hull->open[side] = box->ranges[x].open[side];
            }
        }
    }
}

/* Where the claim's term is monotone in a variable that no given restricts, only the face where it
 * is least matters. */
static bool move_to_faces(cover *self, tc_box *box, uint32_t restricted)
{
    tc_signs claimed = self->goal->claim.signs;
    bool moved = false;
    for (int i = 0; i < self->dimension && (claimed | TC_ZERO) == TC_NONNEGATIVE; i++) {
        tc_range *range = &box->ranges[self->variables[i]];
        if (restricted >> self->variables[i] & 1 || range->ends[0] == range->ends[1])
            continue;
        tc_signs slope =
            tc_interval_signs(&tc_enclose(&self->search->terms, self->slopes[i])->range);
        bool side = slope & TC_NEGATIVE;
        if (slope != TC_ANY_SIGN && !range->open[side]) {
            *range = (tc_range){.ends = {range->ends[side], range->ends[side]}};
            moved = true;
        }
    }
    return moved;
}

/* Sets `change` to the range of f(x) - f(centre) by the mean value theorem. Returns the variable
 * that adds most to it, or -1 if a slope is unbounded. */
static int mean_value_change(tc_interval *change, cover *self, const tc_box *box,
                             const tc_point *centre)
{
    tc_terms *terms = &self->search->terms;
    tc_interval step, part;
    tc_interval_init(&step);
    tc_interval_init(&part);
    fmpq *offsets = _fmpq_vec_init(2);
    arf_t greatest;
    arf_init(greatest);
    int widest = -1;
    for (int i = 0; i < self->dimension; i++) {
        int x = self->variables[i];
        if (box->ranges[x].ends[0] == box->ranges[x].ends[1])
            continue;
        for (int side = 0; side < 2; side++)
            fmpq_sub(offsets + side, box->ranges[x].ends[side]->number, centre->values[x]->number);
        tc_interval_set_rationals(&step, offsets, offsets + 1, terms->precision);
        tc_interval_multiply(&part, &step, &tc_enclose(terms, self->slopes[i])->range,
                             terms->precision);
        tc_interval_add(&step, change, &part, terms->precision);
        tc_interval_set(change, &step);
        tc_interval_abs(&part);
        if (arf_cmp(part.upper, greatest) > 0) {
            arf_set(greatest, part.upper);
            widest = x;
        }
        terms->work += 10;
    }
    if (!arf_is_finite(greatest))
        widest = -1;
    arf_clear(greatest);
    _fmpq_vec_clear(offsets, 2);
    tc_interval_clear(&step);
    tc_interval_clear(&part);
    return widest;
}

/* Tests the centre, and the mean value form about it. */
static tc_outcome examine_centre(int *widest, cover *self, const tc_box *box,
                                 const tc_point *centre)
{
    tc_terms *terms = &self->search->terms;
    tc_fact claim = self->goal->claim;
    bool smooth = claim.term->smooth;
    tc_interval change, total;
    tc_interval_init(&change);
    tc_interval_init(&total);
    *widest = smooth ? mean_value_change(&change, self, box, centre) : -1;

    tc_box at_centre = tc_point_box(centre, box->count);
    tc_enclose_over(terms, &at_centre, terms->precision);
    tc_interval_add(&total, &tc_enclose(terms, claim.term)->range, &change, terms->precision);
    bool holds = smooth && tc_signs_within(tc_interval_signs(&total), claim.signs);
    tc_interval_clear(&change);
    tc_interval_clear(&total);
    if (holds)
        return TC_HOLDS;
    bool suspect = !tc_signs_within(claim.term->signs, claim.signs);
    return suspect && tc_fails_at(self->search, self->goal, *centre) ? TC_FAILS : TC_OPEN;
}

/* May shrink the box. If it stays open, sets its centre, and the variable most worth cutting if one
 * stands out. */
static tc_outcome examine(tc_point *centre, int *widest, cover *self, tc_box *box)
{
    tc_terms *terms = &self->search->terms;
    const tc_goal *goal = self->goal;
    uint32_t restricted;
    do {
        tc_enclose_over(terms, box, self->search->budget.precision);
        restricted = 0;
        for (int i = 0; i < goal->given_count; i++) {
            const tc_term *given = tc_enclose(terms, goal->givens[i].term);
            if (!(given->signs & goal->givens[i].signs))
                return TC_HOLDS;
            if (!tc_signs_within(given->signs, goal->givens[i].signs) || !given->smooth)
                restricted |= given->variables;
        }
        if (tc_signs_within(tc_enclose(terms, goal->claim.term)->signs, goal->claim.signs))
            return TC_HOLDS;
    } while (goal->claim.term->smooth && move_to_faces(self, box, restricted));

    for (int x = 0; x < box->count; x++)
        centre->values[x] = box->ranges[x].ends[0];
    for (int i = 0; i < self->dimension; i++)
        centre->values[self->variables[i]] =
            tc_range_middle(terms, &box->ranges[self->variables[i]]);
    tc_outcome outcome = examine_centre(widest, self, box, centre);
    if (restricted)
        *widest = -1;
    return outcome;
}

static tc_outcome try_rules(cover *self, const tc_box *box)
{
    tc_search *search = self->search;
    tc_goal part = *self->goal;
    part.box = *box;
    int64_t before = search->terms.work, outer = tc_ration(search, self->trial);
    tc_outcome outcome = tc_argue_whole(search, &part);
    search->limit = outer;
    if (outcome == TC_FAILS && !tc_fails_at(search, self->goal, search->point))
        outcome = TC_OPEN;
    if (outcome == TC_OPEN)
        self->credit -= search->terms.work - before;
    return outcome;
}

/* Every third cut goes round the variables in turn, so that none is starved. -1 for a point. */
static int variable_to_cut(const cover *self, const piece *item, int widest)
{
    if (widest >= 0 && item->cuts % 3 != 2)
        return widest;
    int turn = widest >= 0 ? item->cuts / 3 : item->cuts;
    for (int i = 0; i < self->dimension; i++) {
        int x = self->variables[(turn + i) % self->dimension];
        if (item->box.ranges[x].ends[0] != item->box.ranges[x].ends[1])
            return x;
    }
    return -1;
}

/* A search that closes in on a few points gets a trial each time its depth doubles, come what may.
 */
static bool worth_a_trial(const cover *self, int cuts)
{
    bool closing_in = self->end - self->first < BRIEF_PIECES && cuts >= 4 && !(cuts & (cuts - 1));
    return cuts > 0 && (self->credit > 0 || closing_in);
}

/* False if the goal fails. */
static bool work_on(cover *self, piece item)
{
    tc_search *search = self->search;
    tc_point centre = {0};
    int widest = -1;
    int64_t before = search->terms.work;
    tc_outcome outcome = examine(&centre, &widest, self, &item.box);
    self->credit += search->terms.work - before;
    int x = variable_to_cut(self, &item, widest);
    if (outcome == TC_OPEN && self->trial && (x < 0 || worth_a_trial(self, item.cuts)))
        outcome = try_rules(self, &item.box);
    if (outcome != TC_OPEN)
        return outcome == TC_HOLDS;
    if (x < 0 || item.cuts > search->budget.precision * self->dimension) {
        abandon(self, &item.box);
        return true;
    }
    for (int part = 0; part < 2; part++) {
        piece half = {item.box, item.cuts + 1};
        tc_range_cut(&half.box.ranges[x], centre.values[x], part);
        push(self, &half);
    }
    return true;
}

static tc_outcome run(cover *self, size_t most_pieces)
{
    tc_search *search = self->search;
    const tc_goal *goal = self->goal;
    uint32_t variables = tc_goal_variables(goal);
    for (int x = 0; x < goal->box.count; x++) {
        if (variables >> x & 1) {
            self->slopes[self->dimension] = tc_term_derivative(&search->terms, goal->claim.term, x);
            self->variables[self->dimension++] = x;
        }
    }
    push(self, &(piece){.box = goal->box});
    bool fails = false;
    while (!fails && self->first < self->end && most_pieces-- > 0 && !tc_exhausted(search))
        fails =
            !work_on(self, self->end - self->first > LONGEST_QUEUE ? self->queue[--self->end]
                                                                   : self->queue[self->first++]);
    bool unfinished = self->first < self->end || self->abandoned || search->terms.spoilt;
    if (search->depth == 1 && self->trial) {
        for (size_t i = self->first; i < self->end; i++)
            abandon(self, &self->queue[i].box);
        search->remaining = self->remaining;
    }
    free(self->queue);
    return fails ? TC_FAILS : unfinished ? TC_OPEN : TC_HOLDS;
}

tc_outcome tc_cover_briefly(tc_search *search, const tc_goal *goal)
{
    if (!tc_goal_variables(goal) || goal->claim.signs == TC_ZERO)
        return TC_INAPPLICABLE;
    /* Once the rules have failed on a small budget, ranges alone get their full share. */
    bool retry = search->depth == 1 && tc_work_left(search) > BRIEF_WORK;
    return run(&(cover){.search = search, .goal = goal}, retry ? SIZE_MAX : BRIEF_PIECES);
}

tc_outcome tc_cover_box(tc_search *search, const tc_goal *goal)
{
    int64_t work = tc_work_left(search);
    return run(&(cover){.search = search, .goal = goal, .trial = 1 + work / 5, .credit = work / 4},
               SIZE_MAX);
}
