#include "commands/reproduce/training/study.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#include "analysis/experiments/summary.h"
#include "commands/layer/arguments.h"
#include "commands/reproduce/training/sheet.h"
#include "core/runtime/memory.h"
#include "trainer/recipes/settings.h"

enum { NAMES = TC_STUDY_PRESETS + TC_STUDY_METHODS };

/* The presets, then the methods, then NULL. */
static void list_names(const char *names[NAMES + 1], const tc_protocol *protocol)
{
    for (size_t i = 0; i < TC_STUDY_PRESETS; i++)
        names[i] = tc_preset_names[protocol->first_preset + i];
    for (size_t i = 0; i <= TC_STUDY_METHODS; i++)
        names[TC_STUDY_PRESETS + i] =
            i < protocol->method_count ? tc_method_names[protocol->methods[i]] : NULL;
}

/* Bit i is set if names[i] is among the words, which commas part. */
static tc_status read_names(unsigned *set, const char *words, const char *end,
                            const char *const *names, const char *option, tc_context *context)
{
    *set = 0;
    for (const char *at = words; at <= end; at += strcspn(at, ",=") + 1) {
        at += strspn(at, " ");
        size_t index;
        tc_status status = tc_choose(&index, at, strcspn(at, ",="), names, context);
        if (status != TC_OK) {
            tc_locate_message(context, "--%s", option);
            return status;
        }
        *set |= 1u << index;
    }
    return TC_OK;
}

static tc_status read_selection(unsigned *set, const tc_call *call, const char *option,
                                const char *const *names)
{
    const char *words = tc_call_text(call, option);
    *set = UINT_MAX;
    return words ? read_names(set, words, words + strlen(words), names, option, call->context)
                 : TC_OK;
}

static tc_status select_contests(tc_study *study)
{
    const tc_protocol *protocol = study->protocol;
    const char *names[NAMES + 1];
    unsigned presets, methods;
    list_names(names, protocol);
    TC_TRY(read_selection(&methods, study->call, "methods", names + TC_STUDY_PRESETS));
    names[TC_STUDY_PRESETS] = NULL;
    TC_TRY(read_selection(&presets, study->call, "presets", names));
    for (unsigned i = 0; i < TC_STUDY_PRESETS; i++)
        if (presets >> i & 1)
            study->presets[study->preset_count++] = protocol->first_preset + i;
    for (size_t i = 0; i < protocol->method_count; i++)
        if (methods >> i & 1)
            study->methods[study->method_count++] = protocol->methods[i];
    study->count = study->preset_count * study->method_count;
    return TC_OK;
}

/* How closely a value of the form [NAME,...=]VALUE is meant for a contest: -1 if it is not, or else
 * how many of the preset and the method it names. */
static tc_status closeness_of(int *closeness, const tc_setting *setting, const tc_study *study,
                              tc_preset preset, tc_method method)
{
    const char *equals = strchr(setting->value, '='), *names[NAMES + 1];
    unsigned set = 0;
    list_names(names, study->protocol);
    if (equals)
        TC_TRY(read_names(&set, setting->value, equals, names, setting->option->name,
                          study->call->context));
    int kinds = (set % (1u << TC_STUDY_PRESETS) != 0) + (set >> TC_STUDY_PRESETS != 0), found = 0;
    for (size_t i = 0; names[i]; i++)
        found += set >> i & 1 &&
                 (names[i] == tc_preset_names[preset] || names[i] == tc_method_names[method]);
    *closeness = found == kinds ? kinds : -1;
    return TC_OK;
}

/* Orders the settings that are meant for a contest so that the closest, then the last, is read. */
static tc_status narrow(tc_call *options, const tc_study *study, tc_preset preset, tc_method method)
{
    const tc_call *call = study->call;
    options->setting_count = 0;
    for (int wanted = 2; wanted >= 0; wanted--)
        for (size_t i = call->setting_count; i-- > 0;) {
            tc_setting setting = call->settings[i];
            int closeness = 0;
            if (setting.option->repeats)
                TC_TRY(closeness_of(&closeness, &setting, study, preset, method));
            if (closeness > 0)
                setting.value = strchr(setting.value, '=') + 1;
            if (closeness == wanted)
                options->settings[options->setting_count++] = setting;
        }
    return TC_OK;
}

static bool find_folder(char path[PATH_MAX], const char *root, const char *name)
{
    struct stat found;
    return snprintf(path, PATH_MAX, "%s/%s", root, name) < PATH_MAX && stat(path, &found) == 0 &&
           S_ISDIR(found.st_mode);
}

/* --data has folders named after data sets, or else is the folder of the only one. */
static tc_status locate_data(const char **located, char path[PATH_MAX], const tc_study *study,
                             tc_dataset_kind kind)
{
    const char *root = tc_call_text(study->call, "data");
    bool has_folders = false, several = false;
    *located = NULL;
    if (!root)
        return TC_OK;
    if (!*root || !find_folder(path, root, "."))
        return tc_fail(study->call->context, TC_BAD_INPUT, "--data: %s is not a folder", root);
    for (size_t i = 0; tc_dataset_names[i]; i++)
        has_folders |= find_folder(path, root, tc_dataset_names[i]);
    for (size_t i = 0; i < study->preset_count; i++)
        several |= tc_preset_source(study->presets[i], NULL, 0).kind != kind;
    if (!has_folders && several)
        return tc_fail(study->call->context, TC_BAD_INPUT,
                       "--data: %s has no folder named after a data set, such as %s; if it holds "
                       "one data set, name that in --presets",
                       root, tc_dataset_names[kind]);
    *located = !has_folders ? root : find_folder(path, root, tc_dataset_names[kind]) ? path : NULL;
    if (!*located && kind != TC_DATASET_SPHERES && kind != TC_DATASET_FASHION_MNIST)
        return tc_fail(study->call->context, TC_BAD_INPUT, "--data: %s has no folder %s", root,
                       tc_dataset_names[kind]);
    return TC_OK;
}

static tc_status load_data(const tc_dataset **loaded, tc_study *study, tc_preset preset)
{
    tc_call *call = study->call;
    tc_dataset_source source = tc_preset_source(preset, NULL, call->seed);
    tc_dataset *dataset = &study->datasets[source.kind];
    *loaded = dataset;
    if (dataset->training.count > 0)
        return TC_OK;
    char path[PATH_MAX];
    tc_status status = locate_data(&source.path, path, study, source.kind);
    if (status == TC_OK)
        status = tc_load_dataset(dataset, &source, call->context);
    if (status == TC_BAD_INPUT && study->preset_count > 1)
        tc_locate_message(call->context, "%s, which --presets can leave out",
                          tc_preset_names[preset]);
    return status;
}

static tc_status enter(tc_study *study, size_t index, tc_call *options)
{
    tc_preset preset = study->presets[index / study->method_count];
    tc_method method = study->methods[index % study->method_count];
    tc_contest *contest = &study->contests[index];
    TC_TRY(narrow(options, study, preset, method));
    TC_TRY(load_data(&contest->dataset, study, preset));
    tc_recipe base = tc_preset_recipe(preset, method, contest->dataset);
    base.seed = study->call->seed;
    if (index % study->method_count == 0 && base.validation_rows < base.training_rows)
        tc_note(options->context,
                "%s: the data leave %zu rows for validation, where the paper has %zu",
                tc_preset_names[preset], base.validation_rows, base.training_rows);
    int64_t epochs = (int64_t)base.epochs;
    double divisor = 1;
    TC_TRY(tc_call_integer(&epochs, options, "epochs", 1, TC_MAX_EPOCHS));
    TC_TRY(tc_call_real(&divisor, options, "shorten", 1, TC_MAX_EPOCHS));
    if (method != TC_METHOD_PCA)
        base.epochs = (size_t)ceil((double)epochs / divisor);
    tc_status status = study->protocol->enter(contest, &base, options);
    if (status != TC_OK)
        tc_locate_message(options->context, "%s, %s", tc_preset_names[preset],
                          tc_method_names[method]);
    return status;
}

static tc_status enter_all(tc_study *study)
{
    tc_call options = {.context = study->call->context, .command = study->call->command};
    options.settings =
        tc_allocate(study->call->setting_count + 1, sizeof *options.settings, options.context);
    tc_status status = options.settings ? TC_OK : TC_NO_MEMORY;
    for (size_t i = 0; i < study->count && status == TC_OK; i++)
        status = enter(study, i, &options);
    free(options.settings);
    return status;
}

static void note_divergence(const tc_study *study)
{
    for (const tc_contest *contest = study->contests; contest < study->contests + study->count;
         contest++) {
        const char *preset = tc_contest_preset(study, contest);
        const char *method = tc_method_names[tc_contest_method(contest)];
        size_t diverged = tc_count_finals(contest, TC_JOB_DIVERGED);
        if (!contest->chosen)
            tc_note(study->call->context, "%s, %s: every setting diverged or has no score", preset,
                    method);
        else if (diverged > 0)
            tc_note(study->call->context,
                    "%s, %s: %zu of %zu runs diverged, and the means leave them out", preset,
                    method, diverged, contest->final_count);
    }
}

static tc_status check_request(const tc_study *study)
{
    const tc_call *call = study->call;
    if (tc_call_has(call, "plan") && tc_call_has(call, "plot"))
        return tc_fail(call->context, TC_BAD_INPUT, "--plan has nothing to plot");
    if (!tc_call_has(call, "plan") && !tc_call_has(call, "out"))
        return tc_fail(call->context, TC_BAD_INPUT, "%s needs --out DIR, to store its runs in",
                       study->protocol->name);
    const tc_sheet *sheet = study->protocol->sheets;
    while (sheet->name && sheet->table != call->table)
        sheet++;
    if (!sheet->name)
        return tc_fail(call->context, TC_BAD_INPUT, "--table: %s has no table '%s'",
                       study->protocol->name, call->command->tables[call->table]);
    return TC_OK;
}

static tc_status conduct(tc_study *study)
{
    tc_call *call = study->call;
    tc_context *context = call->context;
    const char *folder = tc_call_text(call, "out");
    TC_TRY(check_request(study));
    TC_TRY(select_contests(study));
    TC_TRY(enter_all(study));
    if (!tc_call_has(call, "plan"))
        TC_TRY(tc_make_folder(folder, context));
    TC_TRY(tc_plan_contests(study->contests, study->count, folder, context));
    tc_note_plan(study->contests, study->count, context);
    if (tc_call_has(call, "plan"))
        return tc_deliver_plan(study);

    TC_TRY(tc_hold_contests(study->contests, study->count, folder, context));
    if (context->ranks && context->ranks->rank > 0)
        return TC_OK;
    note_divergence(study);
    TC_TRY(tc_publish_sheets(study));
    return study->protocol->draw(study);
}

tc_status tc_conduct_study(const tc_protocol *protocol, tc_call *call)
{
    tc_study study = {.protocol = protocol, .call = call};
    tc_status status = conduct(&study);
    for (size_t i = 0; i < study.count; i++)
        tc_contest_clear(&study.contests[i]);
    for (size_t i = 0; i < TC_COUNT(study.datasets); i++)
        tc_dataset_clear(&study.datasets[i]);
    return status;
}
