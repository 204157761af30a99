#include "plots/script.h"

#include <math.h>

#include "core/numbers/format.h"
#include "plots/layout.h"
#include "plots/quote.h"
#include "plots/series.h"

/* Each has the same proportions of text and line. The SVG terminal cannot measure text and guesses
 * high, so its labels are pulled in further. */
static const struct {
    const char *name, *unit;
    double per_inch;
    const char *options, *spacing;
} terminals[] = {
    [TC_PLOT_SVG] = {"svg", "", 130,
                     "dynamic font 'Times New Roman,16' background 'white' linewidth 1.2 "
                     "dashlength 1.5",
                     "set xtics offset 0,0.5\nset ytics offset 0.7,0\nset cbtics offset -0.7,0\n"
                     "set xlabel offset 0,1.1\nset ylabel offset 2,0\nset cblabel offset -1,0\n"
                     "set x2label offset 0,-0.3\nset key spacing 0.95\n"},
    [TC_PLOT_PNG] = {"pngcairo", "", 300,
                     "font 'Times New Roman,10' fontscale 3 linewidth 2.8 pointscale 3 "
                     "dashlength 3",
                     "set xlabel offset 0,0.3\nset key spacing 1.2\n"},
    [TC_PLOT_PDF] = {"pdfcairo", "in", 1,
                     "font 'Times New Roman,10' fontscale 0.72 linewidth 1.33 pointscale 0.72 "
                     "dashlength 2.2",
                     "set xlabel offset 0,0.3\nset key spacing 1.2\n"}};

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

static void add_named_ticks(tc_text *script, const tc_plot_axis *axis, const char *name)
{
    tc_text_printf(script, "set %stics noenhanced (", name);
    const char *at = axis->names + strspn(axis->names, " ");
    for (int tick = 0; *at; tick++) {
        char word[TC_PLOT_LABEL_BYTES];
        size_t length = strcspn(at, " ");
        tc_set_label(word, "%.*s", (int)length, at);
        tc_text_add(script, tick ? ", " : "");
        tc_quote_plain(script, word);
        tc_text_printf(script, " %d", tick);
        at += length + strspn(at + length, " ");
    }
    tc_text_add(script, ")\n");
}

static void add_axis(tc_text *script, const tc_plot_axis *axis, const char *name)
{
    tc_text_printf(script, "set %slabel ", name);
    tc_quote_markup(script, axis->label);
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
    if (*axis->names)
        add_named_ticks(script, axis, name);
    if (axis->no_ticks)
        tc_text_printf(script, "unset %stics\n", name);
}

static void add_headings(tc_text *script, const tc_figure *figure)
{
    if (*figure->remark) {
        tc_text_add(script, "set x2label ");
        tc_quote_markup(script, figure->remark);
        tc_text_add_char(script, '\n');
    }
    if (figure->title) {
        tc_text_add(script, "set title ");
        tc_quote_plain(script, figure->title);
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

static bool has_dots(const tc_figure *figure)
{
    for (size_t i = 0; i < figure->count; i++)
        if (figure->series[i].kind == TC_SERIES_DOTS)
            return true;
    return false;
}

static void add_terminal(tc_text *script, const tc_figure *figure, tc_plot_format format,
                         double width, double height)
{
    bool round_ends = has_dots(figure);
    for (size_t i = 0; figure->panels && i < figure->panel_rows * figure->panel_columns; i++)
        round_ends |= has_dots(&figure->panels[i]);
    tc_text_printf(script,
                   "# Draw with: gnuplot FILE.gp > FILE.svg\n"
                   "set encoding utf8\n"
                   "set terminal %s size ",
                   terminals[format].name);
    for (int side = 0; side < 2; side++) {
        double size = (side ? height : width) * terminals[format].per_inch;
        tc_format_rounded(script, *terminals[format].unit ? size : round(size), 6);
        tc_text_printf(script, "%s%s", terminals[format].unit, side ? " " : ",");
    }
    tc_text_printf(script, "%s%s\n", terminals[format].options, round_ends ? " rounded" : "");
}

static void add_settings(tc_text *script, const tc_figure *figure, tc_plot_format format)
{
    script->failed |= figure->failed;
    tc_text_add(script, terminals[format].spacing);
    tc_text_add(script, "set minussign\n"
                        "set border 3 back\n"
                        "set tics out nomirror scale 0.6,0.3\n"
                        "set key outside right top Left reverse samplen 2.5\n");
    if (format == TC_PLOT_SVG)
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
}

static void add_margins(tc_text *script, tc_plot_box box)
{
    const double edges[] = {box.left, box.right, box.bottom, box.top};
    for (size_t i = 0; i < TC_COUNT(edges); i++) {
        tc_text_printf(script, "set %cmargin at screen ", "lrbt"[i]);
        tc_format_rounded(script, edges[i], 4);
        tc_text_add_char(script, '\n');
    }
}

/* A panel has room for about five numbers along an axis. */
static void thin_ticks(tc_text *script, const tc_plot_axis *axis, const char *name)
{
    double span = axis->greatest - axis->least;
    if (!(span > 0) || isinf(span) || axis->no_ticks || axis->logarithmic || *axis->names)
        return;
    double unit = pow(10, floor(log10(span)) - 1), step = unit * whole_step(1.5 * span / unit);
    tc_text_printf(script, "set %stics ", name);
    tc_format_rounded(script, axis->whole_numbers ? fmax(1, step) : step, 1);
    tc_text_add_char(script, '\n');
}

static void add_panel(tc_text *script, const tc_figure *panel, size_t first, tc_plot_box box,
                      tc_plot_format format)
{
    tc_text_add(script, "\nreset\n");
    add_settings(script, panel, format);
    thin_ticks(script, &panel->x, "x");
    thin_ticks(script, &panel->y, "y");
    add_margins(script, box);
    if (panel->x.no_ticks && panel->y.no_ticks)
        tc_text_add(script, "set border 15 lc rgb '#bbbbbb' lw 0.6\n");
    tc_script_plot(script, panel, first);
}

/* The title, the remark and the legend, as a plot without axes that spans all panels. */
static void add_surround(tc_text *script, const tc_figure *figure, const tc_plot_layout *layout,
                         tc_plot_format format)
{
    tc_figure surround = *figure;
    surround.x.least = surround.y.least = 0;
    surround.x.greatest = surround.y.greatest = 1;
    surround.x.no_ticks = surround.y.no_ticks = true;
    tc_text_add(script, "\nreset\n");
    add_settings(script, &surround, format);
    add_margins(script, layout->surround);
    tc_text_add(script, "unset border\nset key left top samplen 1.5 at screen ");
    tc_format_rounded(script, layout->legend.left, 4);
    tc_text_add_char(script, ',');
    tc_format_rounded(script, layout->legend.top, 4);
    tc_text_add_char(script, '\n');
    tc_script_plot(script, &surround, 0);
}

static void add_panels(tc_text *script, const tc_figure *figure, tc_plot_format format)
{
    tc_plot_layout layout = tc_lay_out(figure);
    add_terminal(script, figure, format, layout.width, layout.height);
    size_t count = figure->panel_rows * figure->panel_columns;
    for (size_t i = 0, first = 0; i < count; first += figure->panels[i++].count)
        tc_script_data(script, &figure->panels[i], first);
    tc_text_add(script, "set multiplot\n");
    for (size_t i = 0, first = 0; i < count; first += figure->panels[i++].count) {
        const tc_figure *panel = &figure->panels[i];
        if (panel->count > 0 || *panel->remark || panel->failed)
            add_panel(script, panel, first,
                      tc_panel_box(&layout, i / figure->panel_columns, i % figure->panel_columns),
                      format);
    }
    add_surround(script, figure, &layout, format);
    tc_text_add(script, "unset multiplot\n");
}

void tc_figure_script(tc_text *script, const tc_figure *figure, tc_plot_format format)
{
    format = format == TC_PLOT_SCRIPT ? TC_PLOT_SVG : format;
    if (figure->panels) {
        add_panels(script, figure, format);
        return;
    }
    add_terminal(script, figure, format, 4.6, 3.1);
    add_settings(script, figure, format);
    tc_script_data(script, figure, 0);
    tc_script_plot(script, figure, 0);
}
