// A user's C++ program, built against the installed library by test_install.py.
#include <cstdio>

#include <topocert/topocert.h>

int main()
{
    tc_context context;
    tc_context_init(&context);
    double corners[] = {0, 0, 3, 0, 3, 4, 0, 4};
    const tc_array points = {4, 2, corners};
    const tc_space rectangle = tc_euclidean_cloud(&points);

    const tc_rips_options options = TC_RIPS_DEFAULTS;
    tc_rips_result result = {};
    if (tc_rips(&result, &rectangle, &options, &context) == TC_OK) {
        tc_bar loop = result.diagram.bars[result.diagram.count - 1];
        std::printf("loop %g %g\n", loop.birth, loop.death);
    }
    const tc_diagram empty = {};
    double distance;
    if (tc_diagram_distance(&distance, nullptr, &result.diagram, &empty, 1,
                            {INFINITY, TC_GROUND_INFINITY}, &context) == TC_OK)
        std::printf("bottleneck %g\n", distance);

    tc_edge_list tree = {};
    if (tc_spanning_tree(&tree, &rectangle, &context) == TC_OK)
        std::printf("tree %g %g %g\n", tree.edges[0].length, tree.edges[1].length,
                    tree.edges[2].length);
    tc_edge_list_clear(&tree);

    tc_quality quality;
    if (tc_measure_quality(&quality, nullptr, 0, &rectangle, &rectangle, &context) == TC_OK)
        std::printf("trustworthiness %g\n", quality.trustworthiness);

    float sides[] = {3, 4}, square;
    const tc_operand row = tc_rows_of(sides, 1, 2);
    if (tc_gemm({&square, 1, false}, row, row, &context) == TC_OK)
        std::printf("product %g\n", square);

    // C and C++ agree on where the fields of a context lie.
    tc_cancel(&context);
    if (tc_rips(&result, &rectangle, &options, &context) == TC_CANCELLED)
        std::puts(context.message);
    tc_rips_result_clear(&result);

    std::fflush(stdout);
    tc_context_init(&context);
    const char *const arguments[] = {"--version", nullptr};
    return tc_exit_code(tc_run(arguments, 1, &context));
}
