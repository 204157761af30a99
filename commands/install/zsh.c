#include "commands/install/guides.h"

/* Inside single quotes, in a specification for _arguments or _describe. */
static void add_escaped(tc_text *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            tc_text_add(out, "'\\'");
        else if (strchr("[]:\\", *text))
            tc_text_add_char(out, '\\');
        tc_text_add_char(out, *text);
    }
}

static void add_action(tc_text *out, const tc_offer *offer)
{
    static const char *const actions[] = {
        [TC_NO_PATHS] = " ", [TC_FILES] = "_files", [TC_FOLDERS] = "_files -/"};
    if (*offer->words)
        tc_text_printf(out, ":(%s)", offer->words);
    else
        tc_text_printf(out, ":%s", actions[offer->paths]);
}

static void add_command(tc_text *out, const tc_command *command)
{
    const tc_option *option;
    tc_text_printf(out, "%s)\n    _arguments -S '--help[describe this command]'", command->name);
    for (size_t i = 0; (option = tc_nth_shown_option(command, i)); i++) {
        tc_text_printf(out, " \\\n        '%s--%s%s[", option->repeats ? "*" : "", option->name,
                       option->value ? "=" : "");
        add_escaped(out, option->help);
        tc_text_add_char(out, ']');
        if (option->value) {
            tc_offer offer = tc_offer_for_option(command, option);
            tc_text_add_char(out, ':');
            add_escaped(out, option->value);
            add_action(out, &offer);
        }
        tc_text_add_char(out, '\'');
    }
    tc_offer offer = tc_offer_for_operands(command);
    if (*offer.words)
        tc_text_printf(out, " \\\n        '1:operand:(%s)'", offer.words);
    if (offer.paths)
        tc_text_add(out, " \\\n        '*:file:_files'");
    else if (command->operands && !*offer.words)
        tc_text_add(out, " \\\n        '*:operand: '");
    tc_text_add(out, "\n    ;;\n");
}

void tc_write_zsh(tc_text *out, const tc_command *const *commands)
{
    tc_text_add(out, "#compdef topocert\n\nlocal -a topocert_commands=(\n");
    for (size_t i = 0; commands[i]; i++) {
        tc_text_printf(out, "    '%s:", commands[i]->name);
        add_escaped(out, commands[i]->summary);
        tc_text_add(out, "'\n");
    }
    tc_text_add(out, ")\n"
                     "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
                     "    _describe command topocert_commands || compadd -- --help --version\n"
                     "    return\n"
                     "fi\n"
                     "shift words\n"
                     "((CURRENT--))\n"
                     "case $words[1] in\n");
    for (size_t i = 0; commands[i]; i++)
        add_command(out, commands[i]);
    tc_text_add(out, "esac\n");
}
