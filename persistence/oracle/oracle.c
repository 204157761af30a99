#include "persistence/oracle/oracle.h"

#include "core/metric/distances.h"
#include "core/runtime/memory.h"

typedef struct {
    tc_distances distances;
    int top_dim;
    double threshold;
    tc_simplices found;
    size_t counts[TC_SIMPLEX_MAX_VERTICES + 1];
} search;

/* Adds each simplex that starts with this one's vertices and goes on with higher ones. */
static tc_status extend(search *self, const tc_simplex *simplex, tc_context *context)
{
    tc_simplices *found = &self->found;
    int dim = simplex->dim + 1;
    for (uint32_t vertex = dim ? simplex->vertices[dim - 1] + 1 : 0;
         dim <= self->top_dim && vertex < self->distances.count; vertex++) {
        double value = simplex->value;
        for (int k = 0; k < dim; k++)
            value = fmax(value, tc_distance(&self->distances, simplex->vertices[k], vertex));
        if (value > self->threshold || isinf(value))
            continue;
        TC_TRY(tc_complex_check_size(++self->counts[dim], dim, context));
        tc_simplex larger = *simplex;
        larger.dim = dim;
        larger.vertices[dim] = vertex;
        larger.value = value;
        TC_TRY(tc_reserve(&found->simplices, &found->capacity, found->count + 1, sizeof larger,
                          context));
        found->simplices[found->count++] = larger;
        TC_TRY(extend(self, &larger, context));
    }
    return TC_OK;
}

tc_status tc_complex_from_space(tc_complex *complex, const tc_space *space, int top_dim,
                                double threshold, tc_context *context)
{
    TC_TRY(tc_complex_check_size(space->count, 0, context));
    search self = {.top_dim = top_dim, .threshold = threshold};
    tc_status status = tc_distances_init(&self.distances, space, context);
    if (status == TC_OK)
        status = extend(&self, &(tc_simplex){.dim = -1}, context);
    if (status == TC_OK)
        status =
            tc_complex_from_simplices(complex, self.found.simplices, self.found.count, context);
    tc_distances_clear(&self.distances);
    free(self.found.simplices);
    return status;
}

tc_status tc_rips_oracle(tc_diagram *diagram, const tc_space *space, const tc_rips_options *options,
                         tc_context *context)
{
    tc_diagram_clear(diagram);
    if (options->dim < 0 || !(options->threshold >= 0))
        return tc_fail(context, TC_BAD_INPUT, "the dimension and threshold cannot be negative");
    int dim = FLINT_MIN(options->dim, TC_SIMPLEX_MAX_VERTICES);
    tc_complex complex = {0};
    tc_status status = tc_complex_from_space(&complex, space, dim + 1, options->threshold, context);
    if (status == TC_OK)
        status = tc_complex_diagram(diagram, &complex, dim, options->modulus,
                                    options->keep_zero_length, context);
    tc_complex_clear(&complex);
    return status;
}
