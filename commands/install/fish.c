#include "commands/install/guides.h"

/* The command is known by its place, since `distance` is also a value of --input. */
static const char opening[] =
    "# Completion of topocert for fish.\n"
    "function __topocert_is\n"
    "    set -l words (commandline -opc)\n"
    "    contains -- \"$words[2]\" $argv\n"
    "end\n\n"
    "complete -c topocert -f\n"
    "complete -c topocert -l help -d 'describe the program, or a command'\n"
    "complete -c topocert -n \"__topocert_is ''\" -l version -d 'print the versions'\n";

static void end_with_description(tc_text *out, const char *text)
{
    tc_text_add(out, " -d '");
    for (; *text; text++)
        tc_text_printf(out, "%s%c", strchr("\\'", *text) ? "\\" : "", *text);
    tc_text_add(out, "'\n");
}

static void add_option(tc_text *out, const tc_command *command, const tc_option *option)
{
    static const char *const values[] = {[TC_NO_PATHS] = " -x",
                                         [TC_FILES] = " -rF",
                                         [TC_FOLDERS] = " -xa '(__fish_complete_directories)'"};
    tc_offer offer = tc_offer_for_option(command, option);
    tc_text_printf(out, "complete -c topocert -n '__topocert_is %s' -l %s%s", command->name,
                   option->name, option->value ? values[offer.paths] : "");
    if (*offer.words)
        tc_text_printf(out, " -a '%s'", offer.words);
    end_with_description(out, option->help);
}

static void add_operands(tc_text *out, const tc_command *command)
{
    const char *start = "complete -c topocert -n '__topocert_is";
    const char *seen = "__fish_seen_subcommand_from";
    tc_offer offer = tc_offer_for_operands(command);
    if (*offer.words)
        tc_text_printf(out, "%s %s; and not %s %s' -a '%s'\n", start, command->name, seen,
                       offer.words, offer.words);
    if (offer.paths && *offer.words)
        tc_text_printf(out, "%s %s; and %s %s' -F\n", start, command->name, seen, offer.words);
    else if (offer.paths)
        tc_text_printf(out, "%s %s' -F\n", start, command->name);
}

void tc_write_fish(tc_text *out, const tc_command *const *commands)
{
    tc_text_add(out, opening);
    for (; *commands; commands++) {
        const tc_command *command = *commands;
        const tc_option *option;
        tc_text_printf(out, "\ncomplete -c topocert -n \"__topocert_is '' help\" -a %s",
                       command->name);
        end_with_description(out, command->summary);
        add_operands(out, command);
        for (size_t i = 0; (option = tc_nth_shown_option(command, i)); i++)
            add_option(out, command, option);
    }
}
