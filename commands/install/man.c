#include "commands/install/guides.h"
#include "commands/layer/arguments.h"

static const char opening[] =
    ".\\\" -*- coding: UTF-8 -*-\n"
    ".TH TOPOCERT 1 \"\" \"topocert " TC_VERSION "\"\n"
    ".nh\n"
    ".ad l\n"
    ".SH NAME\n"
    "topocert \\- certified bounds and persistence for topological regularisation\n"
    ".SH SYNOPSIS\n"
    ".B topocert\n"
    ".IR COMMAND \" [\" OPTIONS ]\n"
    ".br\n"
    ".B topocert\n"
    ".RI [ COMMAND ]\n"
    ".B \\-\\-help\n"
    ".br\n"
    ".B topocert \\-\\-version\n"
    ".SH DESCRIPTION\n"
    "Every command prints one table, and many can draw it with gnuplot.\n"
    "An input file may be gzipped, and \\- is standard input.\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".IP 0\nDone.\n"
    ".IP 1\nA statement is false, or a verdict is not the expected one.\n"
    ".IP 2\nBad usage or input, or output that could not be written.\n"
    ".IP 3\nUndecided, out of memory, or a stated limit was reached.\n"
    ".SH SEE ALSO\n"
    ".BR gnuplot (1)\n"
    ".PP\n"
    "The manual, with the definitions, file formats and limits, is installed under the same\n"
    "prefix as the program: start at\n"
    ".IR share/doc/topocert/README.md .\n";

/* Signs that roff would typeset are kept as typed, so that an example can be pasted. */
static void add_escaped(tc_text *out, const char *text, size_t length)
{
    static const char signs[] = "\\-'`^~\"";
    static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                          "\\(ha", "\\(ti", "\\(dq"};
    if (*text == '.')
        tc_text_add(out, "\\&");
    for (size_t i = 0; i < length; i++) {
        const char *sign = strchr(signs, text[i]);
        if (sign)
            tc_text_add(out, escapes[sign - signs]);
        else
            tc_text_add_char(out, text[i]);
    }
}

static void add_between(tc_text *out, const char *before, const char *text, const char *after)
{
    tc_text_add(out, before);
    add_escaped(out, text, strlen(text));
    tc_text_add(out, after);
}

static void add_option_name(tc_text *out, const tc_option *option)
{
    add_between(out, "\\fB\\-\\-", option->name, "\\fR");
    if (option->value)
        add_between(out, "\\ \\fI", option->value, "\\fR");
}

static void add_option(tc_text *out, const tc_option *option)
{
    tc_text_add(out, ".TP\n");
    add_option_name(out, option);
    add_between(out, "\n", option->help, "");
    if (option->fallback)
        add_between(out, " (default: ", option->fallback, ")");
    tc_text_add_char(out, '\n');
}

static void add_options(tc_text *out, const tc_option *options)
{
    for (; options->name; options++)
        add_option(out, options);
}

static void add_list(tc_text *out, const char *heading, const char *const *words)
{
    if (!words)
        return;
    tc_text_printf(out, ".PP\n%s: ", heading);
    for (; *words; words++)
        add_between(out, "\\fB", *words, words[1] ? "\\fR, " : "\\fR.\n");
}

/* Lines are filled anew, but one that is indented stands alone. */
static void add_details(tc_text *out, const char *line)
{
    tc_text_add(out, ".PP\n");
    while (*line) {
        size_t length = strcspn(line, "\n");
        add_escaped(out, line, length);
        tc_text_add(out, *line == ' ' ? "\n.br\n" : "\n");
        line += length + (line[length] == '\n');
    }
}

static void add_usage(tc_text *out, const tc_command *command)
{
    const tc_option *option;
    add_between(out, "\\fBtopocert ", command->name, "\\fR ");
    if (command->operands)
        add_between(out, "\\fI", command->operands, "\\fR ");
    for (size_t i = 0; (option = tc_nth_option(command, i)); i++) {
        if (option->required) {
            add_option_name(out, option);
            tc_text_add_char(out, ' ');
        }
    }
    tc_text_add(out, "[\\fIOPTIONS\\fR]\n");
}

static void add_command(tc_text *out, const tc_command *command)
{
    add_between(out, ".SS ", command->name, "\n");
    add_usage(out, command);
    add_between(out, ".PP\n", command->summary, command->plots ? ".\nIt can plot.\n" : ".\n");
    if (command->details)
        add_details(out, command->details);
    for (size_t group = 0; group < TC_MAX_OPTION_GROUPS; group++)
        if (command->options[group])
            add_options(out, command->options[group]);
    add_list(out, "Tables, the default first", command->tables);
    add_list(out, "Further formats", command->own_formats);
    add_between(out, ".PP\nExample:\n.IP\ntopocert ", command->example, "\n");
}

void tc_write_man_page(tc_text *out, const tc_command *const *commands)
{
    tc_text_add(out, opening);
    for (size_t i = 0; commands[i]; i++) {
        add_between(out, i ? ".TP 11\n.B " : ".PP\n.PD 0\n.TP 11\n.B ", commands[i]->name, "\n");
        add_between(out, "", commands[i]->summary, "\n");
    }
    tc_text_add(out, ".PD\n.SH OPTIONS\nEvery command takes these:\n");
    add_options(out, tc_common_options);
    tc_text_add(out, ".PP\nA command that can plot also takes:\n");
    add_options(out, tc_plot_options);
    tc_text_add(out, ".SH COMMANDS\n");
    for (size_t i = 0; commands[i]; i++)
        add_command(out, commands[i]);
    tc_text_add(out, closing);
}
