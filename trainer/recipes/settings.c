#include "trainer/recipes/settings.h"

#include <math.h>

#include "core/numbers/format.h"
#include "trainer/recipes/presets.h"

static const char *const network_names[] = {"dense", "mnist-cnn", "cnn-13", NULL};
static const char *const order_names[] = {"norm-relu", "relu-norm", NULL};
static const char *const answer_names[] = {"no", "yes", NULL};

/* ---- Who reads each setting. ---- */

static const char *every_run(const tc_recipe *recipe)
{
    (void)recipe;
    return NULL;
}

static const char *classifiers(const tc_recipe *recipe)
{
    return tc_method_classifies(recipe->method) ? NULL : "classifiers";
}

static const char *autoencoders(const tc_recipe *recipe)
{
    return tc_method_classifies(recipe->method) ? "autoencoders; see --hidden" : NULL;
}

static const char *optimisers(const tc_recipe *recipe)
{
    return recipe->method == TC_METHOD_PCA ? "methods other than pca" : NULL;
}

static const char *dense_networks(const tc_recipe *recipe)
{
    if (recipe->method == TC_METHOD_PCA || recipe->method == TC_METHOD_TOPOPCA)
        return "methods other than pca and topopca, which are linear";
    return recipe->architecture == TC_ARCHITECTURE_DENSE ? NULL : "--network dense";
}

static const char *penalties(const tc_recipe *recipe)
{
    tc_method method = recipe->method;
    bool plain = method == TC_METHOD_AE || method == TC_METHOD_VAE || method == TC_METHOD_PCA ||
                 method == TC_METHOD_VANILLA || method == TC_METHOD_SUBBATCH;
    return plain ? "methods with a penalty" : NULL;
}

static const char *topo(const tc_recipe *recipe)
{
    return recipe->method == TC_METHOD_TOPO ? NULL : "the method topo";
}

static const char *sub_batches(const tc_recipe *recipe)
{
    bool drawn = recipe->method == TC_METHOD_TOPO || recipe->method == TC_METHOD_SUBBATCH;
    return drawn ? NULL : "the methods topo and subbatch";
}

static const char *early_stopping(const tc_recipe *recipe)
{
    if (tc_method_classifies(recipe->method) || recipe->method == TC_METHOD_PCA)
        return "autoencoders other than pca";
    bool validates = recipe->validation_rows > 0 || recipe->validation_share > 0;
    return validates && recipe->steps == 0 ? NULL : "runs with validation rows and no --steps";
}

static const char *images(const tc_recipe *recipe)
{
    return recipe->input.height * recipe->input.width > 1 ? NULL : "classifiers of images";
}

#define COUNT(from, to) .kind = TC_SETTING_COUNT, .least = (from), .greatest = (to)
#define OPTIONAL_COUNT(from, to) COUNT(from, to), .optional = true
#define REAL(from, to) .kind = TC_SETTING_REAL, .least = (from), .greatest = (to)
#define SIZES(from, to) .kind = TC_SETTING_SIZES, .least = (from), .greatest = (to)
#define CHOICE(names) .kind = TC_SETTING_CHOICE, .choices = (names)
#define SWITCH(names) .kind = TC_SETTING_SWITCH, .choices = (names)
#define SETTING(word, field, range, readers, placeholder, help)                                    \
    {.name = (word), .offset = offsetof(tc_recipe, field), range, .only_for = (readers)},

const tc_recipe_setting tc_recipe_settings[] = {TC_RECIPE_SETTINGS(SETTING){0}};

/* ---- Values. ---- */

_Static_assert(sizeof(tc_method) == sizeof(unsigned), "choices are read as unsigned");

static double value_of(const tc_recipe *recipe, const tc_recipe_setting *setting)
{
    const void *field = (const char *)recipe + setting->offset;
    return setting->kind == TC_SETTING_COUNT    ? (double)*(const size_t *)field
           : setting->kind == TC_SETTING_REAL   ? *(const double *)field
           : setting->kind == TC_SETTING_CHOICE ? (double)*(const unsigned *)field
                                                : (double)*(const bool *)field;
}

void tc_set_setting(tc_recipe *recipe, const tc_recipe_setting *setting, double value)
{
    void *field = (char *)recipe + setting->offset;
    if (setting->kind == TC_SETTING_COUNT)
        *(size_t *)field = (size_t)value;
    else if (setting->kind == TC_SETTING_REAL)
        *(double *)field = value;
    else if (setting->kind == TC_SETTING_CHOICE)
        *(unsigned *)field = (unsigned)value;
    else
        *(bool *)field = value != 0;
}

static tc_status check_range(const tc_recipe_setting *setting, double value, tc_context *context)
{
    if (value >= setting->least && value <= setting->greatest)
        return TC_OK;
    return tc_fail(context, TC_BAD_INPUT, "--%s must lie from %g to %g, not at %g", setting->name,
                   setting->least, setting->greatest, value);
}

tc_status tc_check_recipe(const tc_recipe *recipe, tc_context *context)
{
    for (const tc_recipe_setting *setting = tc_recipe_settings; setting->name; setting++) {
        if (setting->choices || setting->only_for(recipe))
            continue;
        if (setting->kind == TC_SETTING_SIZES)
            for (size_t k = 0; k < recipe->hidden_count; k++)
                TC_TRY(check_range(setting, (double)recipe->hidden[k], context));
        else if (!setting->optional || value_of(recipe, setting) != 0)
            TC_TRY(check_range(setting, value_of(recipe, setting), context));
    }
    if (recipe->batch == 0)
        return tc_fail(context, TC_BAD_INPUT, "the batch is empty");
    if (recipe->sub_batch > 1 && recipe->batch % recipe->sub_batch != 0)
        return tc_fail(context, TC_BAD_INPUT, "--batch %zu is not a multiple of --sub-batch %zu",
                       recipe->batch, recipe->sub_batch);
    return TC_OK;
}

/* As a user would type it. */
static void add_value(tc_text *text, const tc_recipe *recipe, const tc_recipe_setting *setting)
{
    if (setting->kind == TC_SETTING_SIZES)
        for (size_t k = 0; k < recipe->hidden_count; k++)
            tc_text_printf(text, "%s%zu", k ? "," : "", recipe->hidden[k]);
    else if (setting->choices)
        tc_text_add(text, setting->choices[(size_t)value_of(recipe, setting)]);
    else if (setting->optional && value_of(recipe, setting) == 0)
        tc_text_add(text, "unset");
    else if (setting->kind == TC_SETTING_COUNT)
        tc_format_integer(text, (int64_t)value_of(recipe, setting));
    else
        tc_format_double(text, value_of(recipe, setting));
}

tc_status tc_check_same_recipe(const tc_recipe *old, const tc_recipe *recipe, tc_context *context)
{
    if (old->seed != recipe->seed)
        return tc_fail(context, TC_BAD_INPUT, "--seed %llu, not %llu",
                       (unsigned long long)old->seed, (unsigned long long)recipe->seed);
    tc_status status = TC_OK;
    for (const tc_recipe_setting *at = tc_recipe_settings; at->name && status == TC_OK; at++) {
        tc_text was = {0}, is = {0};
        add_value(&was, old, at);
        add_value(&is, recipe, at);
        if (strcmp(tc_text_string(&was), tc_text_string(&is)) != 0)
            status = tc_fail(context, TC_BAD_INPUT, "--%s %s, not %s", at->name,
                             tc_text_string(&was), tc_text_string(&is));
        if (was.failed || is.failed)
            status = tc_text_status(was.failed ? &was : &is, context);
        tc_text_clear(&was);
        tc_text_clear(&is);
    }
    return status;
}

/* ---- JSON. Jansson's functions take NULL, so running out of memory is checked at the end. ---- */

static json_t *setting_to_json(const tc_recipe *recipe, const tc_recipe_setting *setting)
{
    if (setting->kind == TC_SETTING_SIZES) {
        json_t *sizes = json_array();
        for (size_t k = 0; k < recipe->hidden_count; k++)
            json_array_append_new(sizes, json_integer((json_int_t)recipe->hidden[k]));
        if (json_array_size(sizes) == recipe->hidden_count)
            return sizes;
        json_decref(sizes);
        return NULL;
    }
    double value = value_of(recipe, setting);
    return setting->choices                    ? json_string(setting->choices[(size_t)value])
           : setting->kind == TC_SETTING_COUNT ? json_integer((json_int_t)value)
                                               : json_real(value);
}

json_t *tc_recipe_to_json(const tc_recipe *recipe)
{
    json_t *object =
        json_pack("{s[III] sI sI}", "input", (json_int_t)recipe->input.height,
                  (json_int_t)recipe->input.width, (json_int_t)recipe->input.channels, "classes",
                  (json_int_t)recipe->classes, "seed", (json_int_t)recipe->seed);
    for (const tc_recipe_setting *setting = tc_recipe_settings; setting->name; setting++)
        if (json_object_set_new(object, setting->name, setting_to_json(recipe, setting)) != 0) {
            json_decref(object);
            return NULL;
        }
    return object;
}

static bool read_sizes(size_t *sizes, size_t most, const json_t *list, double greatest)
{
    for (size_t k = 0; k < json_array_size(list) && k < most; k++) {
        json_int_t size = json_integer_value(json_array_get(list, k));
        if (size < 1 || (double)size > greatest)
            return false;
        sizes[k] = (size_t)size;
    }
    return json_is_array(list) && json_array_size(list) <= most;
}

static bool read_setting(tc_recipe *recipe, const tc_recipe_setting *setting, const json_t *value)
{
    if (setting->kind == TC_SETTING_SIZES) {
        recipe->hidden_count = json_array_size(value);
        return read_sizes(recipe->hidden, TC_MAX_HIDDEN_LAYERS, value, setting->greatest);
    }
    if (setting->choices) {
        for (size_t k = 0; json_is_string(value) && setting->choices[k]; k++)
            if (strcmp(setting->choices[k], json_string_value(value)) == 0) {
                tc_set_setting(recipe, setting, (double)k);
                return true;
            }
        return false;
    }
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    if (!(number >= 0 && number <= setting->greatest))
        return false;
    tc_set_setting(recipe, setting, number);
    return true;
}

tc_status tc_recipe_from_json(tc_recipe *recipe, json_t *object, tc_context *context)
{
    json_t *input;
    json_int_t classes, seed;
    size_t sizes[3] = {0};
    if (json_unpack(object, "{so sI sI}", "input", &input, "classes", &classes, "seed", &seed) ||
        !read_sizes(sizes, 3, input, TC_MAX_INPUT_COLUMNS) || sizes[2] == 0 ||
        sizes[0] * sizes[1] * sizes[2] > TC_MAX_INPUT_NUMBERS || classes < 0 ||
        classes > TC_MAX_INPUT_POINTS)
        return tc_fail(context, TC_BAD_INPUT, "the recipe is damaged");
    *recipe = (tc_recipe){.seed = (uint64_t)seed,
                          .input = {sizes[0], sizes[1], sizes[2]},
                          .classes = (size_t)classes};
    for (const tc_recipe_setting *setting = tc_recipe_settings; setting->name; setting++) {
        const json_t *value = json_object_get(object, setting->name);
        if (value && !read_setting(recipe, setting, value))
            return tc_fail(context, TC_BAD_INPUT, "the recipe's %s is damaged", setting->name);
    }
    recipe->bounded = tc_recipe_is_bounded(recipe);
    return tc_check_recipe(recipe, context);
}
