#include "plots/script.h"

#include <math.h>

#include "core/numbers/format.h"
#include "core/output/escape.h"

/* Okabe and Ito's colours for colour-blind readers, with grey for their yellow, which fades. */
static const char *const colours[TC_PLOT_STYLES] = {"#0072b2", "#d55e00", "#009e73", "#000000",
                                                    "#cc79a7", "#e69f00", "#56b4e9", "#777777"};
static const char *const dashes[TC_PLOT_STYLES] = {"solid",  "(6,3)",         "(2,2)", "(8,2,2,2)",
                                                   "(12,3)", "(6,2,2,2,2,2)", "(4,5)", "(1,4)"};
static const int markers[TC_PLOT_STYLES] = {7, 5, 9, 13, 11, 6, 4, 8};

/* Each is 4.6 by 3.1 inches, at the same proportions of text and line. The SVG terminal cannot
 * measure text and guesses high, so its labels are pulled in further. */
static const char *const terminals[] = {
    [TC_PLOT_SVG] = "svg size 598,403 dynamic font 'Times New Roman,16' background 'white' "
                    "linewidth 1.2 dashlength 1.5\n"
                    "set xtics offset 0,0.5\nset ytics offset 0.7,0\nset cbtics offset -0.7,0\n"
                    "set xlabel offset 0,1.1\nset ylabel offset 2,0\nset cblabel offset -1,0\n"
                    "set x2label offset 0,-0.3\nset key spacing 0.95",
    [TC_PLOT_PNG] = "pngcairo size 1380,930 font 'Times New Roman,10' fontscale 3 linewidth 2.8 "
                    "pointscale 3 dashlength 3\n"
                    "set xlabel offset 0,0.3\nset key spacing 1.2",
    [TC_PLOT_PDF] = "pdfcairo size 4.6in,3.1in font 'Times New Roman,10' fontscale 0.72 "
                    "linewidth 1.33 pointscale 0.72 dashlength 2.2\n"
                    "set xlabel offset 0,0.3\nset key spacing 1.2"};

/* Between single quotes gnuplot expands nothing: no backquotes, macros or escapes. */
static void add_plain(tc_text *script, const char *text)
{
    tc_text line = {0};
    tc_escape_line(&line, text);
    tc_text_add_char(script, '\'');
    for (const char *at = tc_text_string(&line); *at; at++)
        tc_text_repeat(script, *at, *at == '\'' ? 2 : 1);
    tc_text_add_char(script, '\'');
    script->failed |= line.failed;
    tc_text_clear(&line);
}

static void add_markup(tc_text *script, const char *markup)
{
    tc_text enhanced = {0};
    bool italic = false;
    for (const char *at = markup; *at; at++) {
        /* librsvg drops a space at a change of font, unless a zero-width one shields it. */
        bool after_change =
            at > markup && (strchr("$}", at[-1]) || (at > markup + 1 && at[-2] == '_'));
        if ((*at == ' ' && after_change) || (*at == '$' && at > markup && at[-1] == ' '))
            tc_text_add(&enhanced, "\u200b");
        if (*at == '$')
            tc_text_add(&enhanced, (italic = !italic) ? "{/:Italic " : "}");
        else
            tc_text_add_char(&enhanced, *at);
    }
    add_plain(script, tc_text_string(&enhanced));
    script->failed |= enhanced.failed;
    tc_text_clear(&enhanced);
}

static void add_limit(tc_text *script, double limit)
{
    if (isfinite(limit))
        tc_format_double(script, limit);
    else
        tc_text_add_char(script, '*');
}

/* The least step of 1, 2 or 5 times a power of ten that gives at most eight ticks. */
static double whole_step(double span)
{
    double step = 1;
    for (int i = 0; span / step > 8; i++)
        step *= i % 3 == 1 ? 2.5 : 2;
    return step;
}

/* Numbers such as 0.00025 and 3e+06 would run into each other along the x axis. */
static bool has_wide_numbers(const tc_plot_axis *axis, const char *name)
{
    double span = axis->greatest - axis->least;
    return *name == 'x' && span > 0 && isfinite(span) && (span < 1e-2 || span > 1e5);
}

static double tick_step(const tc_plot_axis *axis, const char *name)
{
    double span = axis->greatest - axis->least, unit = pow(10, floor(log10(span)) - 1);
    return unit * whole_step((has_wide_numbers(axis, name) ? 2 : 1) * span / unit);
}

/* Numbered ticks keep clear of the infinite ones, and never lie beyond them. */
static void add_infinite_ticks(tc_text *script, const tc_plot_axis *axis, const char *name)
{
    double span = axis->greatest - axis->least, step = tick_step(axis, name),
           ends[] = {axis->minus_infinity_at, axis->infinity_at};
    tc_text_printf(script, "set %stics ", name);
    tc_format_double(script, step * ceil(fmax(axis->least, ends[0] + span / 16) / step));
    tc_text_add_char(script, ',');
    tc_format_double(script, step);
    tc_text_add_char(script, ',');
    tc_format_double(script, fmin(axis->greatest, ends[1] - span / 16));
    for (int side = 0; side < 2; side++) {
        if (isnan(ends[side]))
            continue;
        tc_text_printf(script, "\nset %stics add ('%s∞' ", name, side ? "" : "−");
        tc_format_double(script, ends[side]);
        tc_text_add_char(script, ')');
    }
    tc_text_add_char(script, '\n');
}

static void add_axis(tc_text *script, const tc_plot_axis *axis, const char *name)
{
    tc_text_printf(script, "set %slabel ", name);
    add_markup(script, axis->label);
    tc_text_printf(script, "\nset %srange [", name);
    add_limit(script, axis->least);
    tc_text_add_char(script, ':');
    add_limit(script, axis->greatest);
    tc_text_add(script, "]\n");
    if (axis->logarithmic) {
        tc_text_printf(script, "set logscale %s\nset format %s '10^{%%T}'\n", name, name);
    } else if (axis->whole_numbers && isfinite(axis->greatest - axis->least)) {
        tc_text_printf(script, "set %stics ", name);
        tc_format_double(script, whole_step(axis->greatest - axis->least));
        tc_text_add_char(script, '\n');
    } else if (has_wide_numbers(axis, name)) {
        tc_text_printf(script, "set %stics ", name);
        tc_format_double(script, tick_step(axis, name));
        tc_text_add_char(script, '\n');
    }
    if (!isnan(axis->minus_infinity_at) || !isnan(axis->infinity_at))
        add_infinite_ticks(script, axis, name);
    if (axis->no_ticks)
        tc_text_printf(script, "unset %stics\n", name);
}

static void add_data(tc_text *script, const tc_series *series, size_t index)
{
    tc_text_printf(script, "$series%zu << END\n", index);
    for (size_t i = 0; i < series->count; i++) {
        tc_point point = series->points[i];
        bool drawn = isfinite(point.x) && isfinite(point.y);
        if (drawn) {
            tc_format_double(script, point.x);
            tc_text_add_char(script, ' ');
            tc_format_double(script, point.y);
        }
        if (drawn && series->kind == TC_SERIES_HEAT) {
            tc_text_add_char(script, ' ');
            tc_format_double(script, point.z);
        }
        tc_text_add(script, series->kind == TC_SERIES_SEGMENTS && i % 2 ? "\n\n" : "\n");
    }
    tc_text_add(script, "END\n");
}

static void add_style(tc_text *script, const tc_series *series)
{
    static const char *const styles[] = {
        [TC_SERIES_LINE] = "lines",     [TC_SERIES_MARKED_LINE] = "linespoints",
        [TC_SERIES_STEPS] = "steps",    [TC_SERIES_POINTS] = "points",
        [TC_SERIES_SEGMENTS] = "lines", [TC_SERIES_GUIDE] = "lines",
        [TC_SERIES_HEAT] = "image"};
    tc_text_printf(script, " with %s", styles[series->kind]);
    if (series->kind == TC_SERIES_HEAT)
        return;

    bool guide = series->kind == TC_SERIES_GUIDE;
    int pattern = series->pattern % TC_PLOT_STYLES;
    tc_text_printf(script, " lc rgb '%s' lw ",
                   guide ? "#888888" : colours[series->colour % TC_PLOT_STYLES]);
    tc_format_rounded(script, series->weight * (guide ? 0.8 : 1.5), 3);
    if (series->kind != TC_SERIES_POINTS)
        tc_text_printf(script, " dt %s", dashes[pattern]);
    if (series->kind == TC_SERIES_POINTS || series->kind == TC_SERIES_MARKED_LINE) {
        tc_text_printf(
            script, " pt %d ps ",
            markers[series->kind == TC_SERIES_POINTS ? pattern : series->colour % TC_PLOT_STYLES]);
        tc_format_rounded(script, series->weight * 0.6, 3);
    }
}

static void add_plot(tc_text *script, const tc_figure *figure)
{
    tc_text_add(script, figure->count ? "plot " : "plot NaN notitle");
    for (size_t i = 0; i < figure->count; i++) {
        const tc_series *series = &figure->series[i];
        tc_text_add(script, i ? ", \\\n     " : "");
        if (series->count == 0)
            tc_text_add(script, "keyentry");
        else
            tc_text_printf(script, "$series%zu using 1:2%s", i,
                           series->kind == TC_SERIES_HEAT ? ":3" : "");
        add_style(script, series);
        if (series->kind == TC_SERIES_POINTS && series->weight < 1 && *series->label) {
            tc_series legible = *series; /* a small marker is no use in the legend */
            legible.weight = 1;
            tc_text_add(script, " notitle, keyentry");
            add_style(script, &legible);
        }
        tc_text_add(script, " title ");
        (series->plain ? add_plain : add_markup)(script, series->label);
        tc_text_add(script, series->plain ? " noenhanced" : "");
    }
    tc_text_add_char(script, '\n');
}

static void add_headings(tc_text *script, const tc_figure *figure)
{
    if (*figure->remark) {
        tc_text_add(script, "set x2label ");
        add_markup(script, figure->remark);
        tc_text_add_char(script, '\n');
    }
    if (figure->title) {
        tc_text_add(script, "set title ");
        add_plain(script, figure->title);
        tc_text_add(script, " noenhanced offset 0,-0.5\n");
    }
}

/* Gives back some of the width that the SVG terminal sets aside for the legend. */
static void narrow_legend(tc_text *script, const tc_figure *figure)
{
    size_t longest = 0;
    for (size_t i = 0; i < figure->count; i++) {
        size_t length = strlen(figure->series[i].label);
        longest = length > longest ? length : longest;
    }
    tc_text_printf(script, "set key width -%zu\n", longest / 4);
}

void tc_figure_script(tc_text *script, const tc_figure *figure, tc_plot_format format)
{
    script->failed |= figure->failed;
    tc_text_printf(script,
                   "# Draw with: gnuplot FILE.gp > FILE.svg\n"
                   "set encoding utf8\n"
                   "set terminal %s\n"
                   "set minussign\n"
                   "set border 3 back\n"
                   "set tics out nomirror scale 0.6,0.3\n"
                   "set key outside right top Left reverse samplen 2.5\n",
                   terminals[format == TC_PLOT_SCRIPT ? TC_PLOT_SVG : format]);
    if (format == TC_PLOT_SVG || format == TC_PLOT_SCRIPT)
        narrow_legend(script, figure);
    add_headings(script, figure);
    add_axis(script, &figure->x, "x");
    add_axis(script, &figure->y, "y");
    if (figure->legend_inside)
        tc_text_add(script, "set key inside right bottom\n");
    if (figure->equal_scales)
        tc_text_add(script, "set size ratio -1\n");
    if (*figure->z.label) {
        add_axis(script, &figure->z, "cb");
        /* Lightness falls evenly, so the map reads the same in grey. */
        tc_text_add(script, "set palette defined (0 '#f7f3c4', 1 '#8fd3b4', 2 '#2f9fc0', "
                            "3 '#24549e', 4 '#0b1a4f')\n");
    }
    for (size_t i = 0; i < figure->count; i++)
        if (figure->series[i].count > 0)
            add_data(script, &figure->series[i], i);
    add_plot(script, figure);
}
