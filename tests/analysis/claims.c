#include <math.h>

#include "analysis/claims/account.h"
#include "analysis/claims/families/counting.h"
#include "analysis/claims/families/measures.h"
#include "analysis/claims/families/polynomials.h"
#include "analysis/claims/families/rationals.h"
#include "analysis/claims/list.h"
#include "tests/harness.h"

typedef tc_status search(tc_inquiry *inquiry);

/* Runs a search as a claim, and checks its verdict and how its witness starts. */
static uint64_t expect(search *run, tc_claim_verdict verdict, const char *witness)
{
    tc_claim claim = {.id = "test.claim", .search = run};
    tc_inquiry inquiry = {.claim = &claim};
    REQUIRE(tc_inquire(&inquiry, 1, test_context()) == TC_OK);
    test_describe("%s: %s", tc_claim_verdict_names[inquiry.verdict],
                  tc_text_string(&inquiry.witness));
    CHECK(inquiry.verdict == verdict);
    CHECK(strncmp(tc_text_string(&inquiry.witness), witness, strlen(witness)) == 0);
    tc_inquiry_clear(&inquiry);
    return inquiry.cases;
}

static tc_ratio random_ratio(tc_random *random)
{
    uint64_t most = UINT64_C(1) << (1 + tc_random_below(random, 60));
    return tc_over((int64_t)tc_random_below(random, 2 * most) - (int64_t)most,
                   1 + (int64_t)tc_random_below(random, most));
}

TEST(small_fractions_are_exact_or_undefined)
{
    tc_ratio (*const small[])(tc_ratio, tc_ratio) = {tc_plus, tc_minus, tc_times};
    void (*const exact[])(fmpq_t, const fmpq_t, const fmpq_t) = {fmpq_add, fmpq_sub, fmpq_mul};
    fmpq_t wanted;
    fmpq_init(wanted);
    for (size_t i = 0; i < test_cases(3000); i++) {
        tc_random random = test_random(i);
        tc_ratio a = random_ratio(&random), b = random_ratio(&random), found = small[i % 3](a, b);
        fmpq first = tc_ratio_rational(a), second = tc_ratio_rational(b);
        exact[i % 3](wanted, &first, &second);
        CHECK((tc_ratio_compare(a, b) < 0) == (fmpq_cmp(&first, &second) < 0));
        CHECK((found.below == 0) == (tc_ratio_of_rational(wanted).below == 0));
        if (found.below == 0)
            CHECK(small[i % 3](a, found).below == 0 && tc_ratio_max(found, a).below == 0);
        else
            CHECK(tc_ratio_compare(found, tc_ratio_of_rational(wanted)) == 0);
    }
    fmpq_clear(wanted);
    CHECK(tc_ratio_of_double(0.1).below == 0 && tc_ratio_of_double(INFINITY).below == 0);
}

static tc_status count_space(tc_inquiry *inquiry, const tc_small_space *space, void *data)
{
    (void)data;
    return tc_require(inquiry, space->count > 0, "empty");
}

static tc_status graphs(tc_inquiry *inquiry)
{
    return tc_each_space(inquiry, (tc_space_family[2]){{.graph_points = 6}}, count_space, NULL);
}

static tc_status clouds(tc_inquiry *inquiry)
{
    return tc_each_space(inquiry, (tc_space_family[2]){{.cloud_points = 3, .span = 6}}, count_space,
                         NULL);
}

static tc_status count_measure(tc_inquiry *inquiry, const tc_small_measure *measure, void *data)
{
    return count_space(inquiry, measure->space, data);
}

static tc_status measures(tc_inquiry *inquiry)
{
    return tc_each_measure(inquiry, (tc_space_family[2]){{.cloud_points = 3, .span = 2}}, 5,
                           count_measure, NULL);
}

TEST(families_have_their_known_sizes)
{
    /* Metrics with distances 1 and 2 are graphs. */
    CHECK(expect(graphs, TC_VERDICT_CHECKED, "") == 1 + 2 + 4 + 11 + 34 + 156);
    CHECK(expect(clouds, TC_VERDICT_CHECKED, "") == 1 + 6 + 15);
    /* C(5, n) lists of n positive weights sum to at most 5. */
    CHECK(expect(measures, TC_VERDICT_CHECKED, "") == 5 + 2 * 10 + 10);
}

enum { POINTS = 4, PAIRS = 6, GREATEST = 4, MATRICES = 1 << 12 };

static bool is_metric(const int *lower)
{
    double values[PAIRS];
    int corners[3] = {0};
    for (int i = 0; i < PAIRS; i++)
        values[i] = lower[i] + 1;
    do {
        size_t a = (size_t)corners[0], b = (size_t)corners[1], c = (size_t)corners[2];
        if (tc_lower_entry(values, a, c) >
            tc_lower_entry(values, a, b) + tc_lower_entry(values, b, c))
            return false;
    } while (tc_next_tuple(corners, 3, POINTS));
    return true;
}

/* Marks every renumbering of the space with the space's own number. */
static tc_status mark_class(tc_inquiry *inquiry, const tc_small_space *space, void *data)
{
    int *classes = data, order[POINTS] = {0}, number = (int)++inquiry->cases;
    do {
        tc_point_set used = 0;
        for (int i = 0; i < POINTS; i++)
            used |= 1u << order[i];
        if (space->count != POINTS || tc_set_size(used) != POINTS)
            continue;
        int code = 0;
        for (int i = POINTS - 1; i > 0; i--)
            for (int j = i - 1; j >= 0; j--)
                code = code * GREATEST + space->distance[order[i]][order[j]] - 1;
        CHECK(classes[code] == 0 || classes[code] == number);
        classes[code] = number;
    } while (tc_next_tuple(order, POINTS, POINTS));
    return TC_OK;
}

TEST(every_metric_comes_once_up_to_isometry)
{
    int classes[MATRICES] = {0}, lower[PAIRS] = {0}, code = 0;
    tc_inquiry inquiry = {.context = test_context()};
    const tc_space_family families[2] = {{.metric_points = POINTS, .greatest_distance = GREATEST}};
    REQUIRE(tc_each_other_space(&inquiry, families, "X", mark_class, classes) == TC_OK);
    do
        CHECK((classes[code++] != 0) == is_metric(lower));
    while (tc_next_tuple(lower, PAIRS, GREATEST));
}

static tc_status vacuous(tc_inquiry *inquiry)
{
    tc_cover(inquiry, TC_VERDICT_PROVED, "nothing");
    return TC_OK;
}

static tc_status overflowing(tc_inquiry *inquiry)
{
    tc_cover(inquiry, TC_VERDICT_PROVED, "one case");
    return tc_require_that(inquiry, "3^40", tc_power(tc_whole(3), 40), TC_IS_AT_MOST, "0",
                           tc_whole(0));
}

static tc_status partly_sampled(tc_inquiry *inquiry)
{
    tc_cover(inquiry, TC_VERDICT_SAMPLED, "1 trial");
    tc_cover(inquiry, TC_VERDICT_PROVED, "b = 1");
    inquiry->false_alarm = 0.001;
    return tc_require(inquiry, inquiry->seed < 10, "seed <%d>", (int)inquiry->seed);
}

static tc_status overlapping(tc_inquiry *inquiry)
{
    fmpq ends[] = {{0, 1}, {1, 2}, {1, 3}, {1, 1}};
    tc_cover(inquiry, TC_VERDICT_CHECKED, "one case");
    return tc_require_enclosed(inquiry, "x", &(tc_ends){ends, ends + 1}, TC_IS_AT_MOST, "y",
                               &(tc_ends){ends + 2, ends + 3});
}

TEST(a_verdict_is_no_stronger_than_its_evidence)
{
    expect(vacuous, TC_VERDICT_UNDECIDED, "no case");
    expect(overflowing, TC_VERDICT_UNDECIDED, "3^40 is not");
    expect(overlapping, TC_VERDICT_UNDECIDED, "the enclosures of x and y overlap");
    expect(partly_sampled, TC_VERDICT_SAMPLED, "");
}

/* factor p s <= p^2 + s^2, which holds up to 2, though the difference has a negative coefficient.
 */
static tc_status compare_squares(tc_inquiry *inquiry, tc_algebra *algebra, int factor)
{
    fmpz_set_si(algebra->coefficient, factor);
    tc_push_term(algebra->left, algebra, 1, 1, 0);
    fmpz_one(algebra->coefficient);
    tc_push_term(algebra->right, algebra, 2, 0, 0);
    tc_push_term(algebra->right, algebra, 0, 2, 0);
    return tc_require_everywhere(inquiry, algebra, "left", algebra->left, TC_IS_AT_MOST, "right",
                                 algebra->right);
}

static tc_status twice(tc_inquiry *inquiry, tc_algebra *algebra)
{
    return compare_squares(inquiry, algebra, 2);
}

static tc_status thrice(tc_inquiry *inquiry, tc_algebra *algebra)
{
    return compare_squares(inquiry, algebra, 3);
}

static tc_status true_with_mixed_signs(tc_inquiry *inquiry)
{
    return tc_each_b(inquiry, 1, twice);
}

static tc_status false_with_mixed_signs(tc_inquiry *inquiry)
{
    return tc_each_b(inquiry, 1, thrice);
}

TEST(mixed_coefficients_neither_prove_nor_refute)
{
    expect(true_with_mixed_signs, TC_VERDICT_UNDECIDED, "b = 1: neither");
    expect(false_with_mixed_signs, TC_VERDICT_REFUTED,
           "b = 1, p = 1/2, q = 1/2: left = 3/4 > 1/2 = right");
}

TEST(unexpected_verdicts_reach_the_status_and_the_report)
{
    const tc_claim trial = {"t.trial", .expected = TC_VERDICT_SAMPLED, .search = partly_sampled};
    const tc_claim empty = {"t.empty", .expected = TC_VERDICT_PROVED, .search = vacuous};
    tc_inquiry inquiries[] = {
        {.claim = &trial, .seed = 7}, {.claim = &empty}, {.claim = &trial, .seed = 11}};
    tc_context *context = test_context();
    REQUIRE(tc_inquire(inquiries, 3, context) == TC_OK);
    CHECK(tc_inquiries_outcome(inquiries, 1, context) == TC_OK);
    CHECK(tc_inquiries_outcome(inquiries, 2, context) == TC_UNDECIDED);
    CHECK(tc_inquiries_outcome(inquiries, 3, context) == TC_FALSE);
    CHECK(strstr(context->message, "t.trial is refuted, not sampled"));

    tc_text report = {0};
    tc_inquiries_as_junit(&report, inquiries, 3);
    const char *const parts[] = {
        "tests=\"3\" failures=\"1\" errors=\"1\"", "<error message=\"undecided, not proved\">",
        "<failure message=\"refuted, not sampled\">seed &#60;11&#62;</failure>",
        "seed 7, false alarm probability 0.001"};
    for (size_t i = 0; i < TC_COUNT(parts); i++)
        CHECK(strstr(tc_text_string(&report), parts[i]));
    tc_text_clear(&report);
    for (size_t i = 0; i < TC_COUNT(inquiries); i++)
        tc_inquiry_clear(&inquiries[i]);
}

TEST(a_search_stops_when_cancelled)
{
    tc_cancel(test_context());
    const tc_claim *claims[] = {&tc_claim_tdd_lemma1, &tc_claim_tdd_lemma_s6, &tc_claim_tae_eq17,
                                NULL};
    for (size_t i = 0; claims[i]; i++) {
        tc_inquiry inquiry = {.claim = claims[i], .thorough = true, .context = test_context()};
        CHECK(claims[i]->search(&inquiry) == TC_CANCELLED && inquiry.cases == 0);
        tc_inquiry_clear(&inquiry);
    }
}
