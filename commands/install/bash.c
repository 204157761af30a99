#include "commands/install/guides.h"

/* It needs nothing from the package bash-completion. Bash splits --format=csv into three words. */
static const char opening[] =
    "# Completion of topocert for bash.\n"
    "_topocert() {\n"
    "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local options='' operands='' words='' paths='' word\n"
    "    [[ $current == = ]] && current=\n"
    "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    case $((COMP_CWORD > 1)),${COMP_WORDS[1]} in\n";

static const char closing[] =
    "    esac\n"
    "    [[ $current == -* ]] && words=\"$options --help\" operands='' paths=''\n"
    "    for word in \"${COMP_WORDS[@]:2:COMP_CWORD > 2 ? COMP_CWORD - 2 : 0}\"; do\n"
    "        [[ \" $operands \" == *\" $word \"* ]] && operands=\n"
    "    done\n"
    "    [[ $operands ]] && words=$operands paths=''\n"
    "    [[ $paths ]] && compopt -o \"$paths\"\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
    "}\n"
    "complete -F _topocert topocert\n";

static const char *const path_options[] = {
    [TC_NO_PATHS] = "", [TC_FILES] = "default", [TC_FOLDERS] = "dirnames"};

static void add_command(tc_text *out, const tc_command *command)
{
    const tc_option *option;
    tc_text_printf(out, "    1,%s)\n        options='", command->name);
    for (size_t i = 0; (option = tc_nth_shown_option(command, i)); i++)
        tc_text_printf(out, "%s--%s", i ? " " : "", option->name);
    tc_text_add(out, "'\n        case $previous in\n");
    for (size_t i = 0; (option = tc_nth_shown_option(command, i)); i++) {
        tc_offer offer = tc_offer_for_option(command, option);
        if (option->value)
            tc_text_printf(out, "        --%s) words='%s' paths='%s' ;;\n", option->name,
                           offer.words, path_options[offer.paths]);
    }
    tc_offer offer = tc_offer_for_operands(command);
    tc_text_printf(out, "        *) operands='%s' paths='%s' ;;\n        esac\n        ;;\n",
                   offer.words, path_options[offer.paths]);
}

void tc_write_bash(tc_text *out, const tc_command *const *commands)
{
    tc_text_add(out, opening);
    tc_text_add(out, "    0,* | 1,help)\n        options=--version words='help");
    for (size_t i = 0; commands[i]; i++)
        tc_text_printf(out, " %s", commands[i]->name);
    tc_text_add(out, "'\n        ;;\n");
    for (size_t i = 0; commands[i]; i++)
        add_command(out, commands[i]);
    tc_text_add(out, closing);
}
