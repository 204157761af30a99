#include <fenv.h>
#include <string.h>
#include <unistd.h>

#include "core/runtime/memory.h"
#include "core/runtime/parallel.h"
#include "tests/harness.h"
#include "tests/trainer/data/fixtures.h"
#include "trainer/recipes/presets.h"
#include "trainer/recipes/settings.h"
#include "trainer/run/folder.h"
#include "trainer/run/pacing.h"
#include "trainer/run/train.h"

enum { COLUMNS = 3, RUNS = 4 };

static tc_dataset gaussian_rows(size_t count)
{
    float *values = tc_allocate(count * COLUMNS, sizeof *values, test_context());
    REQUIRE(values);
    tc_random random = test_random(0);
    for (size_t k = 0; k < count * COLUMNS; k++)
        values[k] = (float)tc_random_normal(&random);
    return (tc_dataset){.training = {.count = count,
                                     .extent = {1, 1, COLUMNS},
                                     .storage = TC_STORED_FLOATS,
                                     .values = values}};
}

static void check_round_trip(const tc_recipe *recipe)
{
    json_t *made = tc_recipe_to_json(recipe);
    char *text = json_dumps(made, 0);
    json_t *parsed = json_loads(text, 0, NULL);
    tc_recipe read;
    REQUIRE(tc_recipe_from_json(&read, parsed, test_context()) == TC_OK);
    CHECK(tc_check_same_recipe(recipe, &read, test_context()) == TC_OK);
    CHECK(read.seed == recipe->seed && read.rate == recipe->rate && read.flip == recipe->flip &&
          read.bounded == recipe->bounded && read.classes == recipe->classes &&
          read.hidden[2] == recipe->hidden[2] && read.input.width == recipe->input.width);
    json_decref(made);
    json_decref(parsed);
    free(text);
}

TEST(every_preset_is_in_range_and_survives_json)
{
    tc_dataset dataset = {.training = {.count = 5000, .extent = {32, 31, 3}, .images = true},
                          .scaling = TC_SCALING_BYTES};
    dataset.training.labels.class_count = 10;
    for (tc_preset preset = 0; tc_preset_names[preset]; preset++)
        for (tc_method method = 0; tc_method_names[method]; method++) {
            if (tc_method_classifies(method) != tc_preset_classifies(preset))
                continue;
            test_describe("%s %s", tc_preset_names[preset], tc_method_names[method]);
            tc_recipe recipe = tc_preset_recipe(preset, method, &dataset);
            recipe.seed = UINT64_MAX - method;
            CHECK((recipe.rate > 0) == (method != TC_METHOD_PCA));
            check_round_trip(&recipe);
        }
}

TEST(a_change_to_any_setting_is_named)
{
    const tc_recipe plain = {0};
    for (const tc_recipe_setting *setting = tc_recipe_settings; setting->name; setting++) {
        test_describe("%s", setting->name);
        tc_recipe changed = plain;
        if (setting->kind == TC_SETTING_SIZES)
            changed.hidden_count = 1;
        else
            tc_set_setting(&changed, setting, 1);
        CHECK(tc_check_same_recipe(&plain, &changed, test_context()) == TC_BAD_INPUT);
        CHECK(strncmp(test_context()->message + 2, setting->name, strlen(setting->name)) == 0);
    }
}

typedef struct {
    const tc_dataset *dataset;
    double losses[RUNS];
} trials;

static tc_status train_one(size_t index, void *data, tc_context *context)
{
    trials *all = data;
    tc_recipe recipe = tc_preset_recipe(TC_PRESET_AUTOENCODER, TC_METHOD_TOPOVAE, all->dataset);
    recipe.seed = index;
    recipe.epochs = 3;
    tc_training training = {0};
    tc_status status =
        tc_train(&training, &recipe, all->dataset, &(tc_training_options){0}, context);
    all->losses[index] = training.outcome.validation.total;
    tc_training_clear(&training);
    return status;
}

TEST(runs_at_once_and_under_any_rounding_give_the_same_bits)
{
    tc_dataset dataset = gaussian_rows(200);
    trials together = {.dataset = &dataset}, alone = together;
    test_context()->threads = 2;
    CHECK(tc_parallel_for(RUNS, train_one, &together, NULL, test_context()) == TC_OK);
    fesetround(FE_UPWARD);
    for (size_t k = 0; k < RUNS; k++)
        CHECK(train_one(k, &alone, test_context()) == TC_OK);
    volatile float tiny = 1e-38F;
    CHECK(fegetround() == FE_UPWARD && tiny / 4 > 0);
    fesetround(FE_TONEAREST);
    for (size_t k = 0; k < RUNS; k++)
        CHECK(alone.losses[k] == together.losses[k] &&
              alone.losses[k] != alone.losses[(k + 1) % RUNS]);
    tc_dataset_clear(&dataset);
}

typedef struct {
    tc_training training;
    bool saved;
} slow_run;

static void slow_down_the_first_step(void *user, const char *task, double fraction)
{
    (void)task;
    slow_run *run = user;
    if (fraction == 0) {
        sleep(TC_LEAST_PAUSE_SECONDS);
        return;
    }
    run->saved = tc_run_folder_has(run->training.folder, TC_RUN_LOG) &&
                 tc_run_folder_has(run->training.folder, TC_RUN_CHECKPOINT);
    tc_cancel(test_context());
}

TEST(a_slow_step_is_followed_by_both_the_log_and_a_checkpoint)
{
    tc_dataset dataset = gaussian_rows(200);
    tc_recipe recipe = tc_preset_recipe(TC_PRESET_AUTOENCODER, TC_METHOD_AE, &dataset);
    scratch folder = make_scratch();
    slow_run run = {0};
    test_context()->listener = (tc_listener){slow_down_the_first_step, .user = &run};
    CHECK(tc_train(&run.training, &recipe, &dataset, &(tc_training_options){.folder = folder.path},
                   test_context()) == TC_CANCELLED);
    CHECK(run.saved);
    tc_training_clear(&run.training);
    tc_dataset_clear(&dataset);
    remove_scratch(&folder);
}

TEST(a_shuffled_part_is_a_fair_choice_of_distinct_rows)
{
    enum { ALL = 3000, CHOSEN = 1000 };
    tc_part shuffled;
    REQUIRE(tc_shuffle_part(&shuffled, &(tc_part){.count = ALL}, CHOSEN, test_context()) == TC_OK);
    REQUIRE(shuffled.count == CHOSEN);
    bool seen[ALL] = {0};
    size_t repeats = 0, early = 0;
    for (size_t i = 0; i < CHOSEN; i++) {
        repeats += seen[shuffled.rows[i]];
        seen[shuffled.rows[i]] = true;
        early += shuffled.rows[i] < ALL / 2;
    }
    CHECK(repeats == 0 && early > 450 && early < 550);
    free(shuffled.rows);
}
