#include <math.h>
#include <stdlib.h>

#include "persistence/distance/diagrams.h"
#include "tests/core/clouds.h"

enum { MOST_BARS = 160, SQUARE = 2 * MOST_BARS };

/* A finite bar's distance to another, or to the diagonal if `b` is NULL. */
static double apart(const tc_bar *a, const tc_bar *b, tc_ground ground)
{
    double half = fabs(a->death - a->birth) / 2;
    double x = b ? fabs(a->birth - b->birth) : half, y = b ? fabs(a->death - b->death) : half;
    return ground == TC_GROUND_1 ? x + y : ground == TC_GROUND_2 ? hypot(x, y) : fmax(x, y);
}

/* Index `count` and those after it stand for the diagonal. */
static double entry(const tc_diagram pair[2], size_t i, size_t j, tc_ground ground)
{
    const tc_bar *a = i < pair[0].count ? &pair[0].bars[i] : NULL;
    const tc_bar *b = j < pair[1].count ? &pair[1].bars[j] : NULL;
    return a ? apart(a, b, ground) : b ? apart(b, NULL, ground) : 0;
}

/* The norm of two numbers. */
static double combine(double a, double b, double order)
{
    double high = fmax(a, b), low = fmin(a, b);
    return isinf(order) || low == 0 ? high : high * pow(1 + pow(low / high, order), 1 / order);
}

/* Tries every partial matching. */
static double brute_force(const tc_diagram pair[2], size_t i, unsigned used,
                          tc_diagram_metric metric)
{
    if (i == pair[0].count) {
        double rest = 0;
        for (size_t j = 0; j < pair[1].count; j++)
            if (!(used >> j & 1))
                rest = combine(rest, entry(pair, i, j, metric.ground), metric.order);
        return rest;
    }
    double best = INFINITY;
    for (size_t j = 0; j <= pair[1].count; j++)
        if (j == pair[1].count || !(used >> j & 1))
            best =
                fmin(best, combine(entry(pair, i, j, metric.ground),
                                   brute_force(pair, i + 1, used | 1U << j, metric), metric.order));
    return best;
}

/* The matching uses each bar once and has the distance for its norm. Sets each row's column in the
 * square problem, in which each side has a place on the diagonal for every bar of the other. */
static double checked_distance(size_t columns[SQUARE], const tc_diagram pair[2],
                               tc_diagram_metric metric, tc_context *context)
{
    double distance, norm = 0;
    tc_matching matching = {0};
    REQUIRE(tc_diagram_distance(&distance, &matching, pair, pair + 1, 0, metric, context) == TC_OK);
    size_t n = pair[0].count, m = pair[1].count, uses[2][MOST_BARS] = {0};
    for (size_t k = 0; k < matching.count; k++) {
        size_t i = matching.matches[k].bars[0], j = matching.matches[k].bars[1];
        norm = combine(norm, entry(pair, i, j, metric.ground), metric.order);
        if (i != TC_DIAGONAL) {
            uses[0][i]++;
            columns[i] = j == TC_DIAGONAL ? m + i : j;
        }
        if (j != TC_DIAGONAL) {
            uses[1][j]++;
            columns[n + j] = i == TC_DIAGONAL ? j : m + i;
        }
    }
    bool once = true;
    for (int s = 0; s < 2; s++)
        for (size_t k = 0; k < pair[s].count; k++)
            once &= uses[s][k] == 1;
    REQUIRE(once);
    CHECK(fabs(norm - distance) <= 1e-12 * distance);
    tc_matching_clear(&matching);
    return distance;
}

static tc_bar random_bar(tc_random *random, uint64_t shape)
{
    double x = tc_random_uniform(random), y = tc_random_uniform(random) + 0x1p-20;
    switch (shape) {
    case 0:
        return (tc_bar){0, 3 * x, 3 * x + y};
    case 1: /* ties, on both sides of the diagonal */
        return (tc_bar){0, floor(4 * x), floor(8 * y) - 1.5};
    case 2:
        return (tc_bar){0, x, 5 + y};
    case 3:
        return (tc_bar){0, 0, y};
    case 4:
        return (tc_bar){0, -1, floor(6 * y)};
    case 5: /* tight clusters of very different sizes */
        return (tc_bar){0, x, 1 + y + pow(1e5, (double)tc_random_below(random, 4))};
    default:
        return (tc_bar){0, 0, exp(30 * y)};
    }
}

static tc_diagram_metric random_pair(tc_diagram pair[2], tc_random *random, size_t most)
{
    static const double orders[] = {INFINITY, INFINITY, INFINITY, 1, 1, 2, 1.5, 3, 7.5, 40, 1000};
    static const double scales[] = {1, 1, 1, 1e-200, 1e200};
    uint64_t shape = tc_random_below(random, 7);
    double scale = scales[tc_random_below(random, TC_COUNT(scales))];
    bool twins = tc_random_below(random, 4) == 0;
    for (int s = 0; s < 2; s++) {
        pair[s] = (tc_diagram){0};
        size_t count = twins && s ? pair[0].count : tc_random_below(random, most + 1);
        for (size_t k = 0; k < count; k++) {
            tc_bar bar = random_bar(random, shape);
            bar = (tc_bar){0, bar.birth * scale, bar.death * scale};
            if (twins && s)
                bar = (tc_bar){0, pair[0].bars[k].birth,
                               pair[0].bars[k].death * (1 + 1e-9 * (double)(k % 3))};
            REQUIRE(tc_diagram_add(&pair[s], bar, test_context()) == TC_OK);
        }
    }
    tc_diagram_metric metric = {orders[tc_random_below(random, TC_COUNT(orders))],
                                (tc_ground)tc_random_below(random, 3)};
    test_describe("%zu and %zu bars, shape %d, scale %g, order %g, ground %d", pair[0].count,
                  pair[1].count, (int)shape, scale, metric.order, (int)metric.ground);
    return metric;
}

TEST(small_diagrams_agree_with_brute_force)
{
    for (size_t index = 0; index < test_cases(2000); index++) {
        tc_random random = test_random(index);
        tc_diagram pair[2];
        tc_diagram_metric metric = random_pair(pair, &random, 5);
        size_t columns[SQUARE];
        double distance = checked_distance(columns, pair, metric, test_varied_context(&random));
        double expected = brute_force(pair, 0, 0, metric);
        bool exact = isinf(metric.order) && metric.ground != TC_GROUND_2;
        CHECK(fabs(distance - expected) <= (exact ? 0 : 1e-13 * expected));
        tc_diagram_clear(&pair[0]);
        tc_diagram_clear(&pair[1]);
    }
}

typedef struct {
    size_t size;
    double costs[SQUARE][SQUARE];
    size_t owners[SQUARE]; /* from 1 */
    bool seen[SQUARE];
} square;

/* Kuhn's search, on the entries below 1. */
static bool seat(square *self, size_t row)
{
    for (size_t j = 0; j < self->size; j++) {
        if (self->seen[j] || self->costs[row][j] >= 1 - 1e-14)
            continue;
        self->seen[j] = true;
        if (!self->owners[j] || seat(self, self->owners[j] - 1)) {
            self->owners[j] = row + 1;
            return true;
        }
    }
    return false;
}

static bool has_lower_bottleneck(square *self)
{
    for (size_t row = 0; row < self->size; row++) {
        for (size_t j = 0; j < self->size; j++)
            self->seen[j] = false;
        if (!seat(self, row))
            return false;
    }
    return true;
}

/* Bellman and Ford: the labels settle unless some cycle of exchanges gains. */
static bool has_cheaper_matching(const square *self, const size_t *columns)
{
    double labels[SQUARE] = {0};
    for (size_t pass = 0; pass <= 2 * self->size; pass++) {
        bool changed = false;
        for (size_t i = 0; i < self->size; i++)
            for (size_t j = 0; j < self->size; j++) {
                double label = labels[columns[i]] - self->costs[i][columns[i]] + self->costs[i][j];
                if (label < labels[j] - 1e-12) {
                    labels[j] = label;
                    changed = true;
                }
            }
        if (!changed)
            return false;
    }
    return true;
}

TEST(larger_matchings_cannot_be_improved)
{
    for (size_t index = 0; index < test_cases(300); index++) {
        tc_random random = test_random(index);
        tc_diagram pair[2];
        tc_diagram_metric metric = random_pair(pair, &random, index % 3 ? 40 : MOST_BARS);
        size_t columns[SQUARE] = {0};
        double distance = checked_distance(columns, pair, metric, test_varied_context(&random));
        square *problem = calloc(1, sizeof *problem);
        REQUIRE(problem);
        problem->size = pair[0].count + pair[1].count;
        for (size_t i = 0; i < problem->size; i++)
            for (size_t j = 0; j < problem->size; j++)
                problem->costs[i][j] = pow(entry(pair, i, j, metric.ground) / distance,
                                           isinf(metric.order) ? 1 : metric.order);
        if (distance > 0)
            CHECK(isinf(metric.order) ? !has_lower_bottleneck(problem)
                                      : !has_cheaper_matching(problem, columns));
        free(problem);
        tc_diagram_clear(&pair[0]);
        tc_diagram_clear(&pair[1]);
    }
}
