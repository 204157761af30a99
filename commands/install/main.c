/* Run by make: prints the guide of the given name. */
#include "commands/install/guides.h"
#include "commands/list.h"

#define ADDRESS(name) &tc_##name##_command,
static const tc_command *const commands[] = {TC_COMMANDS(ADDRESS) NULL};

static const struct {
    const char *name;
    tc_guide_writer *write;
} guides[] = {{"topocert.1", tc_write_man_page},
              {"topocert.bash", tc_write_bash},
              {"topocert.zsh", tc_write_zsh},
              {"topocert.fish", tc_write_fish}};

int main(int count, char **arguments)
{
    tc_text text = {0};
    for (size_t i = 0; i < TC_COUNT(guides); i++)
        if (count == 2 && strcmp(arguments[1], guides[i].name) == 0)
            guides[i].write(&text, commands);
    bool written = text.length > 0 && !text.failed && fputs(tc_text_string(&text), stdout) >= 0 &&
                   fflush(stdout) == 0;
    tc_text_clear(&text);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
