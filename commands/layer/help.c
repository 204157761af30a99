#include "commands/layer/help.h"

#include "commands/layer/arguments.h"

void tc_help_overview(tc_text *out, const tc_command *const *commands)
{
    tc_text_add(out, "topocert: certified bounds and persistence for topological regularisation\n\n"
                     "Usage: topocert COMMAND [OPTIONS]\n\nCommands:\n");
    for (size_t i = 0; commands[i]; i++)
        tc_text_printf(out, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    tc_text_add(out, "\nExample:\n  topocert mass --p 0.1 --l 1:4 --b 16 --c 0.9\n\n"
                     "'topocert COMMAND --help' describes one command.\n");
}

static void add_option(tc_text *out, const tc_option *option)
{
    char usage[64];
    snprintf(usage, sizeof usage, "--%s %s", option->name, option->value ? option->value : "");
    tc_text_printf(out, "  %-22s %s", usage, option->help);
    if (option->fallback)
        tc_text_printf(out, " (default: %s)", option->fallback);
    tc_text_add_char(out, '\n');
}

static void add_list(tc_text *out, const char *heading, const char *const *words)
{
    if (!words)
        return;
    tc_text_printf(out, "\n%s:", heading);
    for (size_t i = 0; words[i]; i++)
        tc_text_printf(out, "%s %s", i ? "," : "", words[i]);
    tc_text_add_char(out, '\n');
}

void tc_help_command(tc_text *out, const tc_command *command)
{
    const tc_option *option;
    tc_text_printf(out, "Usage: topocert %s", command->name);
    if (command->operands)
        tc_text_printf(out, " %s", command->operands);
    for (size_t i = 0; (option = tc_nth_option(command, i)); i++)
        if (option->required)
            tc_text_printf(out, " --%s %s", option->name, option->value);
    tc_text_printf(out, " [OPTIONS]\n\n%s.\n", command->summary);
    if (command->details)
        tc_text_printf(out, "\n%s\n", command->details);

    tc_text_add(out, "\nOptions:\n");
    for (size_t i = 0; (option = tc_nth_option(command, i)); i++)
        if (command->tables || strcmp(option->name, "table") != 0)
            add_option(out, option);
    add_list(out, "Tables, the default first", command->tables);
    add_list(out, "Further formats", command->own_formats);
    tc_text_printf(out, "\nExample:\n  topocert %s\n", command->example);
}
