/* Runs the parts of the report into a folder, and lists what they wrote. */
#include <inttypes.h>

#include "commands/layer/result.h"
#include "commands/list.h"
#include "commands/report/page.h"

/* The page shows the first form of each. The verdicts are too wide for a LaTeX page. */
static const char *const extensions[][5] = {[TC_PART_DATA] = {"csv"},
                                            [TC_PART_TABLE] = {"html", "txt", "csv", "tex"},
                                            [TC_PART_VERDICTS] = {"md"},
                                            [TC_PART_FIGURE] = {"svg", "pdf"}};

static const tc_column columns[] = {{"file", .kind = TC_COLUMN_TEXT},
                                    {"shows", .kind = TC_COLUMN_TEXT},
                                    {"command", .kind = TC_COLUMN_TEXT, .hidden = true},
                                    {"notes", .kind = TC_COLUMN_TEXT, .hidden = true}};

enum { MOST_WORDS = 32, LINE_BYTES = 256 };

typedef struct {
    const char *folder;
    char seed[32]; /* the option, unless it is the default */
    tc_table index;
    tc_report_page page;
    tc_context *context;
} report;

/* One run of one part. */
typedef struct {
    const tc_report_part *part;
    tc_text path, table_path; /* a figure puts its numbers in the second */
    char line[LINE_BYTES];
    const char *words[MOST_WORDS];
    tc_text inputs[MOST_WORDS];
    size_t count;
    tc_result *verdicts;
    tc_listener outer;
    tc_text notes;
} job;

/* A folder's name may start with a dash, and must not pass for an option. */
static const char *set_path(tc_text *path, const report *self, const char *name,
                            const char *extension)
{
    path->length = 0;
    tc_text_printf(path, "%s%s/%s%s%s", *self->folder == '-' ? "./" : "", self->folder, name,
                   *extension ? "." : "", extension);
    return tc_text_string(path);
}

static tc_status split_command(job *own, const report *self)
{
    char *rest;
    snprintf(own->line, sizeof own->line, "%s%s", own->part->command, self->seed);
    for (char *word = strtok_r(own->line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        tc_text *input = &own->inputs[own->count];
        own->words[own->count++] =
            strncmp(word, "./", 2) == 0 ? set_path(input, self, word + 2, "") : word;
        TC_TRY(tc_text_status(input, self->context));
    }
    return TC_OK;
}

static void add_option(job *own, const char *name, tc_text *value)
{
    own->words[own->count++] = name;
    own->words[own->count++] = tc_text_string(value);
}

static tc_status run_part(job *own, const report *self)
{
    tc_context *context = self->context;
    TC_TRY(tc_text_status(&own->path, context));
    TC_TRY(tc_text_status(&own->table_path, context));
    TC_TRY(split_command(own, self));
    if (own->part->kind == TC_PART_VERDICTS) {
        TC_TRY(tc_compute(&own->verdicts, own->words, context));
        return tc_save_table(tc_text_string(&own->path), &own->verdicts->table, TC_FORMAT_MARKDOWN,
                             context);
    }
    bool figure = own->part->kind == TC_PART_FIGURE;
    add_option(own, "--output", figure ? &own->table_path : &own->path);
    if (figure)
        add_option(own, "--plot", &own->path);
    return tc_run(own->words, -1, context);
}

static void pass_progress(void *user, const char *task, double fraction_done)
{
    const job *own = user;
    if (own->outer.progress)
        own->outer.progress(own->outer.user, task, fraction_done);
}

/* A part's notes are about its file, so they go beside it and not to the terminal. */
static void take_note(void *user, const char *text)
{
    job *own = user;
    tc_text_printf(&own->notes, "%s%s", own->notes.length ? "; " : "", text);
}

static tc_status show(report *self, job *own, const char *command)
{
    const tc_report_part *part = own->part;
    tc_exhibit exhibit = {part->name, part->caption, command, tc_text_string(&own->notes)};
    if (part->kind == TC_PART_VERDICTS)
        tc_report_show_verdicts(&self->page, &exhibit, &own->verdicts->table);
    else if (part->kind == TC_PART_DATA)
        tc_page_add_step(&self->page.page, &exhibit);
    else
        return tc_report_show_file(&self->page, part->kind, &exhibit, tc_text_string(&own->path),
                                   self->context);
    return TC_OK;
}

static tc_status record(report *self, job *own, size_t form)
{
    const tc_report_part *part = own->part;
    const char *file = strrchr(tc_text_string(&own->path), '/') + 1;
    char command[2 * LINE_BYTES];
    int stem = snprintf(command, sizeof command, "topocert %s%s", part->command, self->seed);
    snprintf(command + stem, sizeof command - (size_t)stem, " --%s %s",
             part->kind == TC_PART_FIGURE ? "plot" : "output", file);
    tc_table_add_text(&self->index, file);
    tc_table_add_text(&self->index, part->caption);
    tc_table_add_text(&self->index, command);
    tc_table_add_text(&self->index, tc_text_string(&own->notes));
    TC_TRY(tc_text_status(&own->notes, self->context));
    if (part->kind == TC_PART_TABLE || part->kind == TC_PART_VERDICTS)
        command[stem] = '\0'; /* a reader of the page wants it printed */
    return form == 0 ? show(self, own, command) : TC_OK;
}

static tc_status make_file(report *self, const tc_report_part *part, size_t form)
{
    tc_context *context = self->context;
    job own = {.part = part, .outer = context->listener};
    set_path(&own.path, self, part->name, extensions[part->kind][form]);
    set_path(&own.table_path, self, part->name, "csv");
    context->listener = (tc_listener){pass_progress, take_note, &own};
    tc_status status = run_part(&own, self);
    context->listener = own.outer;
    if (status == TC_OK)
        status = record(self, &own, form);

    for (size_t i = 0; i < own.count; i++)
        tc_text_clear(&own.inputs[i]);
    tc_text_clear(&own.path);
    tc_text_clear(&own.table_path);
    tc_text_clear(&own.notes);
    tc_result_free(own.verdicts);
    return status;
}

static tc_status make_section(report *self, const tc_report_section *section)
{
    tc_page_add_section(&self->page.page, section->heading, section->prose);
    for (const tc_report_part *part = section->parts; part->name; part++) {
        TC_TRY(tc_progress(self->context, part->name, 0));
        for (size_t form = 0; extensions[part->kind][form]; form++)
            TC_TRY(make_file(self, part, form));
    }
    return TC_OK;
}

static tc_status make_report(report *self, tc_text *path)
{
    tc_context *context = self->context;
    TC_TRY(tc_make_folder(self->folder, context));
    for (const tc_report_section *section = tc_report_sections; section->heading; section++)
        TC_TRY(make_section(self, section));

    set_path(path, self, "index", "md");
    TC_TRY(tc_text_status(path, context));
    TC_TRY(tc_save_table(tc_text_string(path), &self->index, TC_FORMAT_MARKDOWN, context));
    set_path(path, self, "index", "html");
    TC_TRY(tc_text_status(path, context));
    return tc_report_save_page(tc_text_string(path), &self->page, context);
}

static tc_status run(tc_call *call)
{
    report self = {.folder = tc_call_text(call, "out"), .context = call->context};
    if (call->seed != 0)
        snprintf(self.seed, sizeof self.seed, " --seed %" PRIu64, call->seed);
    tc_table_init(&self.index, columns, TC_COUNT(columns));
    tc_text path = {0};
    tc_status status = make_report(&self, &path);
    if (status == TC_OK)
        status = tc_call_deliver(call, &self.index);
    if (status == TC_OK)
        tc_note(call->context, "the whole report is one page, %s", tc_text_string(&path));
    tc_text_clear(&path);
    tc_table_clear(&self.index);
    tc_report_page_clear(&self.page);
    return status;
}

static const tc_option options[] = {
    {.name = "out", .value = "DIR", .help = "the folder to write to", .required = true}, {0}};

const tc_command tc_report_command = {
    .name = "report",
    .summary = "Certified tables and figures, as one HTML page and as files",
    .details = "index.html holds every table, figure and verdict, and needs no other file. Tables "
               "also come\n"
               "as text, CSV, LaTeX and HTML; figures as SVG and PDF, with their numbers in CSV. "
               "index.md\n"
               "gives the command behind each file. Files of the same names are replaced.",
    .example = "report --out report",
    .options = {options},
    .run = run};
