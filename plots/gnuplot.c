#include "plots/gnuplot.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

tc_status tc_plot_format_of(tc_plot_format *format, const char *path, tc_context *context)
{
    static const char *const extensions[] = {[TC_PLOT_SVG] = "svg",
                                             [TC_PLOT_PNG] = "png",
                                             [TC_PLOT_PDF] = "pdf",
                                             [TC_PLOT_SCRIPT] = "gp"};
    for (size_t i = 0; i < TC_COUNT(extensions); i++) {
        if (strcasecmp(tc_path_extension(path), extensions[i]) == 0) {
            *format = (tc_plot_format)i;
            return TC_OK;
        }
    }
    return tc_fail(context, TC_BAD_INPUT, "the plot '%s' must end in .svg, .png, .pdf or .gp",
                   path);
}

/* The script and the complaints pass through unnamed files, so only the picture needs a pipe.
 * gnuplot ignores a failed write, which is why we copy the picture ourselves. */
typedef struct {
    FILE *script, *complaints;
    int picture[2];
    pid_t process;
} child;

static tc_status start(child *gnuplot, tc_text *script, tc_context *context)
{
    gnuplot->script = tmpfile();
    gnuplot->complaints = tmpfile();
    if (!gnuplot->script || !gnuplot->complaints || pipe2(gnuplot->picture, O_CLOEXEC) != 0)
        return tc_fail(context, TC_SYSTEM, "cannot make a temporary file for gnuplot: %s",
                       strerror(errno));
    tc_file input;
    tc_file_borrow(&input, fileno(gnuplot->script), "a temporary file for gnuplot");
    TC_TRY(tc_file_flush_text(&input, script, context));
    lseek(input.descriptor, 0, SEEK_SET);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.descriptor, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, gnuplot->picture[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(gnuplot->complaints), STDERR_FILENO);
    char *arguments[] = {"gnuplot", "--default-settings", NULL};
    int error = posix_spawnp(&gnuplot->process, "gnuplot", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(gnuplot->picture[1]);
    gnuplot->picture[1] = -1;
    if (error == ENOENT)
        return tc_fail(context, TC_SYSTEM,
                       "gnuplot was not found: install it, or write its script with a .gp name");
    if (error)
        return tc_fail(context, TC_SYSTEM, "cannot start gnuplot: %s", strerror(error));
    return TC_OK;
}

static tc_status copy_picture(tc_file *file, int from, tc_context *context)
{
    for (;;) {
        TC_TRY(tc_check_cancelled(context));
        if (poll(&(struct pollfd){.fd = from, .events = POLLIN}, 1, 100) <= 0)
            continue;
        char block[1 << 14];
        ssize_t count = read(from, block, sizeof block);
        if (count == 0)
            return TC_OK;
        if (count > 0)
            TC_TRY(tc_file_write(file, block, (size_t)count, context));
        else if (errno != EINTR)
            return tc_fail(context, TC_SYSTEM, "cannot read from gnuplot: %s", strerror(errno));
    }
}

static tc_status report_failure(FILE *complaints, tc_context *context)
{
    TC_TRY(tc_check_cancelled(context));
    char line[256], last[256] = "it gave no reason";
    rewind(complaints);
    while (fgets(line, sizeof line, complaints)) {
        const char *words = line + strspn(line, " \t\n");
        if (*words)
            snprintf(last, sizeof last, "%.*s", (int)strcspn(words, "\n"), words);
    }
    return tc_fail(context, TC_SYSTEM, "gnuplot failed: %s", last);
}

static tc_status run_gnuplot(tc_file *file, tc_text *script, tc_context *context)
{
    child gnuplot = {.picture = {-1, -1}};
    tc_status status = start(&gnuplot, script, context);
    if (status == TC_OK) {
        status = copy_picture(file, gnuplot.picture[0], context);
        if (status != TC_OK)
            kill(gnuplot.process, SIGKILL);
        int outcome = 0;
        while (waitpid(gnuplot.process, &outcome, 0) < 0 && errno == EINTR)
            continue;
        if (status == TC_OK && outcome != 0)
            status = report_failure(gnuplot.complaints, context);
    }
    if (gnuplot.picture[0] >= 0)
        close(gnuplot.picture[0]);
    if (gnuplot.picture[1] >= 0)
        close(gnuplot.picture[1]);
    if (gnuplot.script)
        fclose(gnuplot.script);
    if (gnuplot.complaints)
        fclose(gnuplot.complaints);
    return status;
}

tc_status tc_figure_draw(tc_file *file, const tc_figure *figure, tc_plot_format format,
                         tc_context *context)
{
    tc_text script = {0};
    tc_figure_script(&script, figure, format);
    tc_status status = format == TC_PLOT_SCRIPT ? tc_file_flush_text(file, &script, context)
                                                : run_gnuplot(file, &script, context);
    tc_text_clear(&script);
    return status;
}

tc_status tc_save_figure(const char *path, const tc_figure *figure, tc_context *context)
{
    tc_plot_format format;
    TC_TRY(tc_plot_format_of(&format, path, context));
    tc_file file = {0};
    tc_status status = tc_file_open(&file, path, context);
    if (status == TC_OK)
        status = tc_figure_draw(&file, figure, format, context);
    if (status == TC_OK)
        status = tc_file_commit(&file, context);
    tc_file_clear(&file);
    return status;
}
