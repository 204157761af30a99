#include "trainer/models/architecture.h"

#include "trainer/models/methods.h"

/* Within these, no size overflows, so what does not fit in memory is refused when it is asked for.
 */
enum { MOST_WIDTH = 1 << 20, MOST_BATCH = 1 << 20, MOST_SAMPLE_FLOATS = 1 << 24 };

enum { CNN_FEATURES = 128 };
#define CLASSIFIER_SLOPE 0.1F

static void add(tc_layer_list *list, tc_layer_spec spec)
{
    list->layers[list->count++] = spec;
}

static void add_linear(tc_layer_list *list, size_t outputs)
{
    add(list, (tc_layer_spec){&tc_linear_layer, .outputs = outputs});
}

static void add_hidden(tc_layer_list *list, size_t outputs, const tc_recipe *recipe)
{
    add_linear(list, outputs);
    add(list,
        (tc_layer_spec){&tc_norm_layer,
                        .rectifier = recipe->rectify_first ? TC_RECTIFY_BEFORE : TC_RECTIFY_AFTER,
                        .slope = tc_method_classifies(recipe->method) ? CLASSIFIER_SLOPE : 0});
}

static void add_convolution(tc_layer_list *list, size_t outputs, size_t window, size_t padding)
{
    add(list, (tc_layer_spec){&tc_convolution_layer, outputs, window, .padding = padding});
    add(list,
        (tc_layer_spec){&tc_norm_layer, .rectifier = TC_RECTIFY_AFTER, .slope = CLASSIFIER_SLOPE});
}

/* The norm that ends the list takes it in. */
static void end_with_maximum(tc_layer_list *list)
{
    list->layers[list->count - 1].pools = true;
}

static void list_mnist_cnn(tc_layer_list *list)
{
    const size_t filters[] = {8, 32, 64, CNN_FEATURES};
    for (size_t k = 0; k < TC_COUNT(filters); k++) {
        add_convolution(list, filters[k], 3, 1);
        end_with_maximum(list);
    }
}

static void list_cnn13(tc_layer_list *list)
{
    for (size_t filters = 128; filters <= 256; filters *= 2) {
        for (size_t k = 0; k < 3; k++)
            add_convolution(list, filters, 3, 1);
        end_with_maximum(list);
        add(list, (tc_layer_spec){&tc_dropout_layer, .chance = 0.5F});
    }
    add_convolution(list, 512, 3, 0);
    add_convolution(list, 256, 1, 0);
    add_convolution(list, CNN_FEATURES, 1, 0);
}

static tc_status list_convolutions(tc_layer_list *list, const tc_recipe *recipe,
                                   tc_context *context)
{
    bool deep = recipe->architecture == TC_ARCHITECTURE_CNN13;
    size_t least = deep ? 12 : 16; /* leaves the last layer one pixel */
    if (recipe->input.height < least || recipe->input.width < least)
        return tc_fail(context, TC_BAD_INPUT,
                       "%s needs images of at least %zu by %zu pixels, and these are %zu by %zu; "
                       "the dense network takes any size",
                       deep ? "CNN-13" : "the MNIST network", least, least, recipe->input.height,
                       recipe->input.width);
    list->input = recipe->input;
    (deep ? list_cnn13 : list_mnist_cnn)(list);
    add(list, (tc_layer_spec){.kind = &tc_average_pool_layer});
    return TC_OK;
}

static tc_status check_size(size_t size, size_t least, size_t most, const char *what,
                            tc_context *context)
{
    if (size < least)
        return tc_fail(context, TC_BAD_INPUT, "%s must be at least %zu, not %zu", what, least,
                       size);
    if (size > most)
        return tc_fail(context, TC_LIMIT, "%s can be at most %zu, not %zu", what, most, size);
    return TC_OK;
}

static tc_status list_classifier(tc_layer_list *body, tc_layer_list *head, const tc_recipe *recipe,
                                 tc_context *context)
{
    TC_TRY(check_size(recipe->classes, 2, MOST_WIDTH, "the number of classes", context));
    size_t features = CNN_FEATURES;
    if (recipe->architecture != TC_ARCHITECTURE_DENSE)
        TC_TRY(list_convolutions(body, recipe, context));
    else if (recipe->hidden_count == 0)
        return tc_fail(context, TC_BAD_INPUT,
                       "a dense classifier needs a hidden layer, to give its features");
    else
        for (size_t k = 0; k < recipe->hidden_count; k++)
            add_hidden(body, features = recipe->hidden[k], recipe);
    body->name = "features";
    *head = (tc_layer_list){"classifier", .input = {1, 1, features}};
    add_linear(head, recipe->classes);
    return TC_OK;
}

static tc_status list_autoencoder(tc_layer_list *body, tc_layer_list *head, const tc_recipe *recipe,
                                  tc_context *context)
{
    if (recipe->architecture != TC_ARCHITECTURE_DENSE)
        return tc_fail(context, TC_BAD_INPUT, "an autoencoder's network is always the dense one");
    TC_TRY(check_size(recipe->latent, 1, MOST_WIDTH, "the size of a code", context));
    tc_method_traits traits = tc_traits_of(recipe->method);
    size_t depth = traits.linear ? 0 : recipe->hidden_count, halves = traits.variational ? 2 : 1;
    body->name = "encoder";
    *head = (tc_layer_list){"decoder", .input = {1, 1, recipe->latent}};
    for (size_t k = 0; k < depth; k++) {
        add_hidden(body, recipe->hidden[k], recipe);
        add_hidden(head, recipe->hidden[depth - 1 - k], recipe);
    }
    add_linear(body, halves * recipe->latent);
    add_linear(head, halves * body->input.channels);
    if (recipe->bounded && !traits.linear)
        add(head, (tc_layer_spec){.kind = &tc_tanh_layer});
    return TC_OK;
}

tc_status tc_list_layers(tc_layer_list *body, tc_layer_list *head, const tc_recipe *recipe,
                         tc_context *context)
{
    const size_t sides[] = {recipe->input.height, recipe->input.width, recipe->input.channels};
    size_t floats = 1;
    for (size_t k = 0; k < TC_COUNT(sides); k++) {
        TC_TRY(check_size(sides[k], 1, MOST_SAMPLE_FLOATS, "the size of a sample", context));
        floats *= sides[k];
        TC_TRY(check_size(floats, 1, MOST_SAMPLE_FLOATS, "the size of a sample", context));
    }
    TC_TRY(check_size(recipe->batch, 1, MOST_BATCH, "the size of a batch", context));
    TC_TRY(check_size(recipe->hidden_count, 0, TC_MAX_HIDDEN_LAYERS, "the number of hidden layers",
                      context));
    for (size_t k = 0; k < recipe->hidden_count; k++)
        TC_TRY(check_size(recipe->hidden[k], 1, MOST_WIDTH, "the width of a layer", context));
    *body = (tc_layer_list){.input = {1, 1, floats}};
    return (tc_method_classifies(recipe->method) ? list_classifier
                                                 : list_autoencoder)(body, head, recipe, context);
}
