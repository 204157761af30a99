/* libFuzzer's entry to the statement language: the input is a file of statements. Whatever parses
 * also gets one round of the prover. tests/fuzz/statements.sh builds and runs it. */
#include <stdint.h>
#include <stdlib.h>

#include "bounds/prove/language/suite.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tc_context context;
    tc_context_init(&context);
    context.threads = 1;
    tc_suite suite = {0};
    tc_text_add_bytes(&suite.text, (const char *)data, strnlen((const char *)data, size));
    tc_status status = tc_suite_parse(&suite, &context);
    for (size_t i = 0; i < suite.count && status == TC_OK; i++) {
        tc_judgement judgement = {0};
        status =
            tc_prove(&judgement, &suite.entries[i].statement, (tc_proof_limits){0.05, 1}, &context);
        tc_judgement_clear(&judgement);
    }
    if (status != TC_OK && (!context.message[0] || (status != TC_BAD_INPUT && status != TC_LIMIT)))
        abort();
    tc_suite_clear(&suite);
    return 0;
}
