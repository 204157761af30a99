#include "core/output/escape.h"

#include <stdint.h>
#include <uchar.h>

enum { REPLACEMENT = 0xfffd };

typedef struct {
    char32_t code;
    const char *bytes;
    size_t length;
} character;

/* Not mbrtoc32, which follows the locale of the program that loaded the library. */
static character take_character(const char **text)
{
    const unsigned char *at = (const unsigned char *)*text;
    size_t length = at[0] < 0x80 ? 1 : at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4, read = 1;
    char32_t code = length == 1 ? at[0] : at[0] & (0x7fu >> length);
    for (; read < length && (at[read] & 0xc0) == 0x80; read++)
        code = code << 6 | (at[read] & 0x3f);
    static const char32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    bool valid = read == length && (at[0] & 0xc0) != 0x80 && at[0] < 0xf8 &&
                 code >= least[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    *text += valid ? length : 1;
    return valid ? (character){code, (const char *)at, length}
                 : (character){REPLACEMENT, "\xef\xbf\xbd", 3};
}

static bool is_control(character c)
{
    return c.code < 0x20 || (c.code >= 0x7f && c.code < 0xa0);
}

static bool is_one_of(character c, const char *set)
{
    return c.code < 0x80 && strchr(set, (int)c.code);
}

static void add_visible(tc_text *out, character c)
{
    if (is_control(c))
        tc_text_add_char(out, ' ');
    else
        tc_text_add_bytes(out, c.bytes, c.length);
}

/* One line, with a backslash before each of the `special` characters. */
static void escape_with_backslash(tc_text *out, const char *text, const char *special)
{
    while (*text) {
        character c = take_character(&text);
        if (is_one_of(c, special))
            tc_text_add_char(out, '\\');
        add_visible(out, c);
    }
}

void tc_escape_line(tc_text *out, const char *text)
{
    escape_with_backslash(out, text, "");
}

void tc_escape_markdown(tc_text *out, const char *text)
{
    escape_with_backslash(out, text, "\\`*_[]<>|&~$");
}

void tc_escape_csv(tc_text *out, const char *text)
{
    bool signed_number = text[strspn(text, "+-")] && !text[1 + strspn(text + 1, "0123456789.")];
    bool formula = *text && strchr("=+-@\t\r", *text) && !(strchr("+-", *text) && signed_number);
    bool quoted = strpbrk(text, ",\"\r\n") != NULL;
    tc_text_add(out, quoted ? "\"" : "");
    tc_text_add(out, formula ? "'" : "");
    while (*text) {
        character c = take_character(&text);
        tc_text_add(out, c.code == '"' ? "\"" : "");
        tc_text_add_bytes(out, c.bytes, c.length);
    }
    tc_text_add(out, quoted ? "\"" : "");
}

void tc_escape_json(tc_text *out, const char *text)
{
    tc_text_add_char(out, '"');
    while (*text) {
        character c = take_character(&text);
        if (is_one_of(c, "\"\\"))
            tc_text_add_char(out, '\\');
        if (is_control(c))
            tc_text_printf(out, "\\u%04x", (unsigned)c.code);
        else
            add_visible(out, c);
    }
    tc_text_add_char(out, '"');
}

void tc_escape_xml(tc_text *out, const char *text)
{
    while (*text) {
        character c = take_character(&text);
        if (is_one_of(c, "<>&\"'"))
            tc_text_printf(out, "&#%u;", (unsigned)c.code);
        else
            add_visible(out, c);
    }
}

static const char *latex_command(char32_t code)
{
    static const struct {
        char32_t code;
        const char *command;
    } commands[] = {{'\\', "\\backslash"},
                    {'^', "\\hat{\\ }"},
                    {'~', "\\sim"},
                    {'<', "<"},
                    {'>', ">"},
                    {'|', "|"},
                    {U'≤', "\\le"},
                    {U'≥', "\\ge"},
                    {U'≠', "\\ne"},
                    {U'−', "-"},
                    {U'×', "\\times"},
                    {U'±', "\\pm"},
                    {U'·', "\\cdot"},
                    {U'∞', "\\infty"},
                    {U'∂', "\\partial"},
                    {U'∫', "\\int"},
                    {U'∈', "\\in"},
                    {U'⊆', "\\subseteq"},
                    {U'∩', "\\cap"},
                    {U'∪', "\\cup"},
                    {U'→', "\\to"},
                    {U'√', "\\surd"},
                    {U'Δ', "\\Delta"},
                    {U'Σ', "\\Sigma"},
                    {U'Φ', "\\Phi"},
                    {U'Ψ', "\\Psi"},
                    {U'α', "\\alpha"},
                    {U'β', "\\beta"},
                    {U'γ', "\\gamma"},
                    {U'δ', "\\delta"},
                    {U'ε', "\\varepsilon"},
                    {U'λ', "\\lambda"},
                    {U'μ', "\\mu"},
                    {U'π', "\\pi"},
                    {U'σ', "\\sigma"},
                    {U'φ', "\\varphi"}};
    for (size_t i = 0; i < TC_COUNT(commands); i++)
        if (commands[i].code == code)
            return commands[i].command;
    return NULL;
}

void tc_escape_latex(tc_text *out, const char *text)
{
    while (*text) {
        character c = take_character(&text);
        const char *command = latex_command(c.code);
        if (command)
            tc_text_printf(out, "$%s$", command);
        else if (is_one_of(c, "#$%&_{}"))
            tc_text_printf(out, "\\%c", (int)c.code);
        else if (is_one_of(c, "[*`")) /* after \\ these start an argument, or make a ligature */
            tc_text_printf(out, "{%c}", (int)c.code);
        else if (c.code > 0xff && !(c.code >= U'–' && c.code <= U'—'))
            tc_text_printf(out, "U+%04X", (unsigned)c.code); /* pdfLaTeX would stop at it */
        else
            add_visible(out, c);
    }
}
