/* Each part of the report is an ordinary command line, so a reader can rerun or change it. */
#include "commands/list.h"
#include "commands/run.h"

/* The verdicts are too wide for a LaTeX page. */
typedef enum { DATA, TABLE, WIDE_TABLE, FIGURE } part_kind;

static const char *const extensions[][4] = {[DATA] = {"csv"},
                                            [TABLE] = {"txt", "csv", "tex"},
                                            [WIDE_TABLE] = {"md"},
                                            [FIGURE] = {"svg", "pdf"}};

typedef struct {
    const char *name;
    part_kind kind;
    const char *caption;
    const char *command; /* its words are split at spaces */
} part;

/* The report makes its own data first. A word "./NAME.csv" in a command is that file. */
static const part parts[] = {
    {"torus", DATA, "Points near a torus", "generate torus --n 500 --noise 0.05"},
    {"spheres", DATA, "Eleven classes of points near spheres",
     "generate spheres --n 12000 --dim 3 --radius 1 --noise 0.2"},
    {"psi", TABLE, "Ψ over a grid of p and q",
     "psi --p 0.1:0.5:0.1 --q 0.2:0.9:0.1 --b 16 --l 3 --digits 4 --across p"},
    {"mass", TABLE, "R for each p and l",
     "mass --p 0.01,0.05,0.1:0.9:0.1 --l 1:4,8 --b 16 --c 0.9 --digits 6 --across l"},
    {"critical", TABLE, "The critical mass for each b and c",
     "critical --b 2,4,8,16,32,64,128,1000 --c 0.5,0.9,0.99 --digits 6 --across c"},
    {"least-l", TABLE, "The least l that takes mass p to q",
     "solve l --p 0.02,0.05,0.1,0.25,0.5 --q 0.6,0.75,0.9,0.95 --b 16 --c 0.9 --across q"},
    {"bounds", TABLE, "The paper's, the chained and the sharp bound",
     "mass --p 0.1,0.25,0.5 --l 1:4 --b 16 --c 0.9 --bound paper,chained,sharp --across bound"},
    {"verdicts", WIDE_TABLE, "The verdict on each statement of the two papers", "verify"},
    {"psi-against-q", FIGURE, "Ψ falls in q, and meets the level 1 − c at R",
     "psi --p 0.1 --q 0.1:0.7:0.0025 --b 16 --l 1:4 --c 0.9"},
    {"psi-triangle", FIGURE, "Ψ over the triangle p ≤ q",
     "psi --p 0:1:0.004 --q 0:1:0.004 --b 16 --l 4"},
    {"mass-by-l", FIGURE, "R against p, for several l",
     "mass --p 0:1:0.001 --l 1,2,4,8 --b 16 --c 0.9"},
    {"mass-by-c", FIGURE, "R against p, for several c",
     "mass --p 0:1:0.001 --l 3 --b 16 --c 0.1,0.5,0.9,0.999"},
    {"mass-against-l", FIGURE, "R rises with l, and levels off from l = b − 1",
     "mass --p 0.01,0.1,0.3,0.6 --l 1:18 --b 16 --c 0.9"},
    {"critical-against-b", FIGURE, "The critical mass against b",
     "critical --b 2:1000 --c 0.5,0.9,0.99 --log xy"},
    {"bounds-against-l", FIGURE, "The paper's bound against the chained one",
     "mass --p 0.01,0.4 --l 1:12 --b 16 --c 0.9 --bound paper,chained"},
    {"three-bounds", FIGURE, "The paper's, the chained and the sharp bound",
     "mass --p 0:0.02:0.001,0.025:1:0.005 --l 3 --b 16 --c 0.9 --bound paper,chained,sharp"},
    {"subsample", TABLE, "How far subsamples of the torus stray from it",
     "subsample ./torus.csv --m 16,32,64,128"},
    {"subsample-means", FIGURE, "The mean of d_H between its certified bounds, and the paper's",
     "subsample ./torus.csv --m 1,2,4,8,16,24,32,48,64,96,128 --trials 200"},
    {"subsample-tails", FIGURE, "The tail of d_H between its certified bounds",
     "subsample ./torus.csv --m 16,64 --table tails --trials 2000"},
    {"subsample-trials", FIGURE, "d_B against d_H, below the line of slope 2",
     "subsample ./torus.csv --m 4,16,64 --table trials --trials 400"},
    {"audit", TABLE,
     "The connectivity of each class of the spheres, and the mass that it guarantees",
     "audit ./spheres.csv --b 8 --beta 1.8 --radius 0.9 --l 1,2"},
    {"audit-connectivity", FIGURE, "c against β for each class, with its lower band",
     "audit ./spheres.csv --b 8 --beta 0.1:9:0.05"},
    {"audit-edges", FIGURE, "The lengths of the spanning trees' edges in each class",
     "audit ./spheres.csv --b 8 --table edges"},
    {"figure-a1", FIGURE, "Figure A.1 of Topological Autoencoders",
     "reproduce figure-a1 --trials 300"}};

static const tc_column columns[] = {{"file", .kind = TC_COLUMN_TEXT},
                                    {"shows", .kind = TC_COLUMN_TEXT},
                                    {"command", .kind = TC_COLUMN_TEXT, .hidden = true},
                                    {"notes", .kind = TC_COLUMN_TEXT, .hidden = true}};

enum { MOST_WORDS = 32 };

/* `path` and `numbers` are whole options. The second is NULL, or where a figure puts its table. */
static tc_status run_part(const part *item, const char *folder, const char *path,
                          const char *numbers, tc_context *context)
{
    char line[256], *rest;
    const char *words[MOST_WORDS] = {0};
    size_t count = 0;
    snprintf(line, sizeof line, "%s", item->command);
    tc_text files[MOST_WORDS] = {{0}};
    tc_status status = TC_OK;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        tc_text *file = &files[count];
        words[count++] = word;
        if (strncmp(word, "./", 2) == 0 && status == TC_OK) {
            tc_text_printf(file, "%s%s%s", *folder == '/' ? "" : "./", folder, word + 1);
            words[count - 1] = tc_text_string(file);
            status = tc_text_status(file, context);
        }
    }
    words[count] = path;
    words[count + 1] = numbers;
    if (status == TC_OK)
        status = tc_run(words, -1, context);
    while (count > 0)
        tc_text_clear(&files[--count]);
    return status;
}

/* A part's notes are about its file, so they go into the index and not to the terminal. */
typedef struct {
    tc_listener outer;
    tc_text notes;
} note_taker;

static void pass_progress(void *user, const char *task, double fraction_done)
{
    const note_taker *taker = user;
    if (taker->outer.progress)
        taker->outer.progress(taker->outer.user, task, fraction_done);
}

static void take_note(void *user, const char *text)
{
    note_taker *taker = user;
    tc_text_printf(&taker->notes, "%s%s", taker->notes.length ? "; " : "", text);
}

static tc_status make_file(tc_table *index, const part *item, const char *folder,
                           const char *extension, tc_context *context)
{
    const char *option = item->kind == FIGURE ? "plot" : "output";
    tc_text path = {0}, numbers = {0}, command = {0};
    tc_text_printf(&path, "--%s=%s/%s.%s", option, folder, item->name, extension);
    tc_text_printf(&numbers, "--output=%s/%s.csv", folder, item->name);
    tc_text_printf(&command, "topocert %s --%s %s.%s", item->command, option, item->name,
                   extension);
    path.failed |= numbers.failed || command.failed;
    tc_status status = tc_text_status(&path, context);
    if (status == TC_OK) {
        note_taker taker = {.outer = context->listener};
        context->listener = (tc_listener){pass_progress, take_note, &taker};
        status = run_part(item, folder, tc_text_string(&path),
                          item->kind == FIGURE ? tc_text_string(&numbers) : NULL, context);
        context->listener = taker.outer;
        tc_table_add_text(index, strrchr(path.bytes, '/') + 1);
        tc_table_add_text(index, item->caption);
        tc_table_add_text(index, tc_text_string(&command));
        tc_table_add_text(index, tc_text_string(&taker.notes));
        tc_text_clear(&taker.notes);
    }
    tc_text_clear(&path);
    tc_text_clear(&numbers);
    tc_text_clear(&command);
    return status;
}

static tc_status make_parts(tc_table *index, const char *folder, tc_context *context)
{
    for (size_t i = 0; i < TC_COUNT(parts); i++) {
        TC_TRY(tc_progress(context, parts[i].name, 0));
        for (const char *const *form = extensions[parts[i].kind]; *form; form++)
            TC_TRY(make_file(index, &parts[i], folder, *form, context));
    }
    return TC_OK;
}

static tc_status save_index(const tc_table *index, const char *folder, tc_context *context)
{
    tc_text path = {0};
    tc_text_printf(&path, "%s/index.md", folder);
    tc_status status = tc_text_status(&path, context);
    if (status == TC_OK)
        status = tc_save_table(tc_text_string(&path), index, TC_FORMAT_MARKDOWN, context);
    tc_text_clear(&path);
    return status;
}

static tc_status run(tc_call *call)
{
    const char *folder = tc_call_text(call, "out");
    TC_TRY(tc_make_folder(folder, call->context));
    tc_table index;
    tc_table_init(&index, columns, TC_COUNT(columns));
    tc_status status = make_parts(&index, folder, call->context);
    if (status == TC_OK)
        status = save_index(&index, folder, call->context);
    if (status == TC_OK)
        return tc_call_deliver(call, &index);
    tc_table_clear(&index);
    return status;
}

static const tc_option options[] = {
    {.name = "out", .value = "DIR", .help = "the folder to write to", .required = true}, {0}};

const tc_command tc_report_command = {
    .name = "report",
    .summary = "A folder of certified tables and figures",
    .details =
        "Tables come as text, CSV and LaTeX; figures as SVG and PDF, with their numbers in CSV.\n"
        "index.md gives the command behind each file. Files of the same names are replaced.",
    .example = "report --out report",
    .options = {options},
    .run = run};
