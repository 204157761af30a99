#include "bounds/prove/language/scanner.h"

#include "bounds/prove/language/statement.h"

static const char DIGITS[] = "0123456789";

/* What arrives when a formula is copied from a paper or from another language. */
static const struct {
    const char *sign, *spelling;
} SPELLINGS[] = {{"<=", "≤"}, {">=", "≥"}, {"!=", "≠"},     {"-", "−"},      {"*", "×"},
                 {"*", "·"},  {"*", "⋅"},  {"/", "÷"},      {"^", "**"},     {"=", "=="},
                 {" ", "\t"}, {" ", "\n"}, {" ", "\u00a0"}, {" ", "\u2009"}, {" ", "\r"}};

static size_t prefix(const char *text, const char *start)
{
    size_t length = strlen(start);
    return strncmp(text, start, length) == 0 ? length : 0;
}

static size_t sign_length(const char *text, const char *sign)
{
    for (size_t i = 0; i < TC_COUNT(SPELLINGS); i++)
        if (prefix(text, SPELLINGS[i].spelling))
            return strcmp(SPELLINGS[i].sign, sign) == 0 ? strlen(SPELLINGS[i].spelling) : 0;
    return prefix(text, sign);
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

tc_status tc_scanner_init(tc_scanner *scanner, const char *line, size_t start, tc_context *context)
{
    *scanner = (tc_scanner){.line = line, .at = line, .context = context};
    if (strlen(line) > TC_STATEMENT_BYTES)
        return tc_fail(context, TC_LIMIT, "the text is past the limit of %d bytes",
                       TC_STATEMENT_BYTES);
    tc_scanner_advance(scanner, start);
    return TC_OK;
}

void tc_scanner_advance(tc_scanner *scanner, size_t bytes)
{
    do
        scanner->at += bytes;
    while ((bytes = sign_length(scanner->at, " ")));
}

bool tc_scanner_accept(tc_scanner *scanner, const char *sign)
{
    size_t length = sign_length(scanner->at, sign);
    tc_scanner_advance(scanner, length);
    return length > 0;
}

bool tc_scanner_accept_word(tc_scanner *scanner, const char *word)
{
    return tc_scanner_name(scanner) == strlen(word) && tc_scanner_accept(scanner, word);
}

/* The bytes of a Latin or Greek letter, or of an underscore. */
static size_t letter_length(const char *text)
{
    unsigned char byte = (unsigned char)*text;
    if (byte == 0xce || byte == 0xcf)
        return continues_character(text[1]) ? 2 : 0;
    return byte == '_' || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

size_t tc_scanner_name(const tc_scanner *scanner)
{
    const char *end = scanner->at;
    for (size_t length; (length = letter_length(end));)
        end += length + strspn(end + length, DIGITS);
    return (size_t)(end - scanner->at);
}

size_t tc_scanner_number(const tc_scanner *scanner)
{
    const char *end = scanner->at + strspn(scanner->at, DIGITS);
    if (*end == '.' && (end > scanner->at || strspn(end + 1, DIGITS)))
        end += 1 + strspn(end + 1, DIGITS);
    if (end > scanner->at && (*end == 'e' || *end == 'E')) {
        const char *exponent = end + 1 + (end[1] == '-' || end[1] == '+');
        if (strspn(exponent, DIGITS))
            end = exponent + strspn(exponent, DIGITS);
    }
    return (size_t)(end - scanner->at);
}

int tc_scanner_column(const tc_scanner *scanner, const char *place)
{
    int column = 1;
    for (const char *byte = scanner->line; byte < place; byte++)
        column += !continues_character(*byte);
    return column;
}

void tc_scanner_locate(const tc_scanner *scanner, const char *place)
{
    int column = tc_scanner_column(scanner, place), shown = (int)strnlen(place, 16);
    while (shown > 0 && continues_character(place[shown]))
        shown--;
    if (*place)
        tc_locate_message(scanner->context, "column %d, at '%.*s%s'", column, shown, place,
                          place[shown] ? "..." : "");
    else
        tc_locate_message(scanner->context, "column %d, at the end", column);
}
