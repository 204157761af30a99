/* The man page and the shells' completion, made from the commands' own declarations. */
#ifndef TC_COMMANDS_INSTALL_GUIDES_H
#define TC_COMMANDS_INSTALL_GUIDES_H

#include "commands/layer/command.h"

/* `commands` ends with NULL. */
typedef void tc_guide_writer(tc_text *out, const tc_command *const *commands);
tc_guide_writer tc_write_man_page, tc_write_bash, tc_write_zsh, tc_write_fish;

/* As tc_nth_option, less --table for a command that has only one. */
const tc_option *tc_nth_shown_option(const tc_command *command, size_t index);

/* What a shell can offer for a value. */
typedef struct {
    enum { TC_NO_PATHS, TC_FILES, TC_FOLDERS } paths;
    char words[512]; /* between spaces */
} tc_offer;

tc_offer tc_offer_for_option(const tc_command *command, const tc_option *option);

/* The words are for the first operand, and the paths for the others. */
tc_offer tc_offer_for_operands(const tc_command *command);

#endif
