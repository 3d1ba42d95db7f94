#include "base/regex.h"

#include "base/utf8.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Replacements that feed each other would otherwise grow a text exponentially. PCRE2's own codes are negative. */
enum { MOST_GROWTH_KIB = 64, GREW_TOO_MUCH = 1 };

struct tsm_regex {
    const char *option;
    pcre2_code *code;
    /* For text that is known to be UTF-8, or NULL. `code` checks the rest of the text again at every search, which
     * would make replacing quadratic. */
    pcre2_code *trusting_code;
    pcre2_match_data *match;
    int failure; /* PCRE2's code for the first search that gave up, or GREW_TOO_MUCH. */
};

static tsm_status fail_with_code(const char *option, int code, tsm_status status, tsm_error *err)
{
    PCRE2_UCHAR words[160] = {0};
    pcre2_get_error_message(code, words, sizeof words);
    return tsm_fail(err, status, "%s: %s", option, (const char *)words);
}

static tsm_status compile(const char *option, tsm_str pattern, uint32_t flags, tsm_regex **out, tsm_error *err)
{
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)pattern.data, pattern.size, flags, &code, &offset, NULL);
    if (!compiled && code == PCRE2_ERROR_HEAP_FAILED)
        return tsm_fail_memory(err);
    if (!compiled) {
        tsm_error context;
        tsm_error_set(&context, TSM_USAGE, "%s '%.*s', at character %zu", option, TSM_STR_ARG(pattern), (size_t)offset);
        return fail_with_code(context.message, code, TSM_USAGE, err);
    }
    tsm_regex *regex = malloc(sizeof *regex);
    pcre2_match_data *match = pcre2_match_data_create_from_pattern(compiled, NULL);
    if (!regex || !match) {
        pcre2_match_data_free(match);
        pcre2_code_free(compiled);
        free(regex);
        return tsm_fail_memory(err);
    }
    *regex = (tsm_regex){.option = option, .code = compiled, .match = match};
    *out = regex;
    return TSM_OK;
}

tsm_status tsm_regex_new(const char *option, tsm_str pattern, tsm_regex **out, tsm_error *err)
{
    const uint32_t flags = PCRE2_UTF | PCRE2_DOTALL;
    TSM_TRY(compile(option, pattern, flags | PCRE2_MATCH_INVALID_UTF, out, err));
    /* \C could end a match inside a character, where the next search must not start unchecked. */
    (*out)->trusting_code = pcre2_compile((PCRE2_SPTR)pattern.data, pattern.size, flags | PCRE2_NEVER_BACKSLASH_C,
                                          &(int){0}, &(PCRE2_SIZE){0}, NULL);
    return TSM_OK;
}

tsm_status tsm_regex_new_any_case(const char *option, tsm_str text, tsm_regex **out, tsm_error *err)
{
    const uint32_t literal = PCRE2_LITERAL | PCRE2_CASELESS;
    tsm_status status = compile(option, text, literal | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, out, err);
    return status == TSM_USAGE ? compile(option, text, literal, out, err) : status;
}

static bool search(tsm_regex *regex, tsm_str text, size_t from, uint32_t flags)
{
    if (regex->failure)
        return false;
    const pcre2_code *code = flags & PCRE2_NO_UTF_CHECK ? regex->trusting_code : regex->code;
    int result = pcre2_match(code, (PCRE2_SPTR)text.data, text.size, from, flags, regex->match, NULL);
    if (result < 0 && result != PCRE2_ERROR_NOMATCH)
        regex->failure = result;
    return result >= 0;
}

bool tsm_regex_finds(tsm_regex *regex, tsm_str text)
{
    return search(regex, text, 0, 0);
}

/* Takes one piece off a replacement: a group's number, or else -1 and one character. */
static int take_piece(tsm_str *replacement, char *literal)
{
    char first = replacement->data[0];
    bool escape = (first == '\\' || first == '$') && replacement->size > 1;
    int second = escape ? replacement->data[1] : 0;
    bool group = second >= '0' && second <= '9';
    *replacement = tsm_str_skip(*replacement, group || (escape && second == first) ? 2 : 1);
    *literal = first;
    return group ? second - '0' : -1;
}

tsm_status tsm_regex_check_replacement(const tsm_regex *regex, tsm_str replacement, tsm_error *err)
{
    for (char literal; replacement.size > 0;) {
        int group = take_piece(&replacement, &literal);
        if (group >= (int)pcre2_get_ovector_count(regex->match))
            return tsm_fail(err, TSM_USAGE, "%s: the expression has no group %d", regex->option, group);
    }
    return TSM_OK;
}

static void expand(const PCRE2_SIZE *groups, tsm_str text, tsm_str replacement, tsm_buf *out)
{
    for (char literal; replacement.size > 0;) {
        int group = take_piece(&replacement, &literal);
        if (group < 0)
            tsm_buf_add_char(out, literal);
        else if (groups[2 * group] < groups[2 * group + 1])
            tsm_buf_add(out, (tsm_str){text.data + groups[2 * group], groups[2 * group + 1] - groups[2 * group]});
    }
}

void tsm_regex_replace(tsm_regex *regex, tsm_str text, tsm_str replacement, tsm_buf *out)
{
    const PCRE2_SIZE *groups = pcre2_get_ovector_pointer(regex->match);
    size_t done = 0, start = out->size;
    uint32_t flags = regex->trusting_code && tsm_utf8_is_valid(text) ? PCRE2_NO_UTF_CHECK : 0;
    /* No empty match straight after another match: ".*" then replaces a name once, as in sed. */
    for (; search(regex, text, done, flags) && groups[0] >= done; flags |= PCRE2_NOTEMPTY_ATSTART) {
        tsm_buf_add(out, (tsm_str){text.data + done, groups[0] - done});
        expand(groups, text, replacement, out);
        done = groups[1];
        if (out->size - start > done + MOST_GROWTH_KIB * 1024)
            regex->failure = GREW_TOO_MUCH;
    }
    tsm_buf_add(out, tsm_str_skip(text, done));
}

tsm_status tsm_regex_check(const tsm_regex *regex, tsm_error *err)
{
    if (regex && regex->failure == GREW_TOO_MUCH)
        return tsm_fail(err, TSM_LIMIT, "%s: it would lengthen a name by more than %d KiB", regex->option,
                        MOST_GROWTH_KIB);
    if (regex && regex->failure == PCRE2_ERROR_NOMEMORY)
        return tsm_fail_memory(err);
    return regex && regex->failure ? fail_with_code(regex->option, regex->failure, TSM_LIMIT, err) : TSM_OK;
}

void tsm_regex_free(tsm_regex *regex)
{
    if (!regex)
        return;
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    pcre2_code_free(regex->trusting_code);
    free(regex);
}
