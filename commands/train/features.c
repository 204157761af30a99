#include "commands/train/features.h"

#include <string.h>
#include <strings.h>

/* As scikit-learn heads its labels. */
static bool names_target(const char *name)
{
    return strcasecmp(name, "target") == 0 || strcasecmp(name, "targets") == 0;
}

/* As in sample_id, Sample ID, sample.id and SampleId, but not lipid or LIPID. */
static bool names_identifier(const char *name)
{
    size_t length = strlen(name);
    if (length < 3 || strcasecmp(name + length - 2, "id") != 0)
        return false;
    char before = name[length - 3];
    return strchr("_ .-", before) || ('a' <= before && before <= 'z' && name[length - 2] == 'I');
}

tc_status tc_check_features(const tc_names *names, const tc_table_options *options,
                            const char *path, tc_context *context)
{
    for (size_t k = 0; k < names->count && !options->columns; k++)
        if (names_target(names->names[k]) || names_identifier(names->names[k]))
            return tc_fail(context, TC_BAD_INPUT,
                           "%.160s: is the column '%.40s' a feature? Name it with --label-column, "
                           "or choose the features with --columns",
                           path, names->names[k]);
    return TC_OK;
}
