#include "write/name.h"

#include "base/cpp_name.h"
#include "write/text.h"

/* Fewer columns than this say nothing about a template's arguments. */
enum { LEAST_ARGUMENT_WIDTH = 10, MOST_TEMPLATE_DEPTH = 3 };

/* Appends `name` without the namespaces inside its brackets, and with templates below `kept_depth` left hollow. */
static void add_simplified(tsm_buf *out, tsm_str name, int kept_depth, const char *ellipsis)
{
    int depth = 0, hollow_at = -1;
    while (name.size > 0) {
        tsm_str token = tsm_cpp_take_token(&name);
        int before = depth;
        depth += tsm_cpp_nesting(token);
        if (hollow_at >= 0 && depth > hollow_at)
            continue;
        hollow_at = -1;
        if (depth > 0 && tsm_is_word_char(token.data[0]) && tsm_str_starts(name, "::"))
            name = tsm_str_skip(name, 2);
        else if (!tsm_str_is(token, TSM_CPP_ANONYMOUS) && !(tsm_str_is(token, " ") && tsm_str_starts(name, ">")))
            tsm_buf_add(out, token);
        if (tsm_str_is(token, "<") && depth > kept_depth && !tsm_str_starts(name, ">")) {
            tsm_buf_add_text(out, ellipsis);
            hollow_at = before;
        }
    }
}

/* The size of what comes before the first `wanted` token outside all brackets; all of `name` if there is none. */
static size_t size_before(tsm_str name, const char *wanted)
{
    int depth = 0;
    for (tsm_str rest = name; rest.size > 0;) {
        tsm_str token = tsm_cpp_take_token(&rest);
        if (depth == 0 && tsm_str_is(token, wanted))
            return (size_t)(token.data - name.data);
        depth += tsm_cpp_nesting(token);
    }
    return name.size;
}

/* Drops the outermost scopes until `name` fits or has none left. A lambda keeps the function that it is in. */
static tsm_str without_scopes(tsm_str name, size_t width)
{
    for (size_t used = tsm_text_width(name); used > width;) {
        tsm_str scope = {name.data, size_before(name, "::") + 2};
        if (scope.size >= name.size || name.data[scope.size] == '{' || name.data[scope.size] == '<' ||
            memchr(scope.data, ' ', scope.size))
            break;
        used -= tsm_text_width(scope);
        name = tsm_str_skip(name, scope.size);
    }
    return name;
}

static bool add_if_it_fits(tsm_buf *out, tsm_str text, size_t width)
{
    bool fits = tsm_text_width(text) <= width;
    if (fits)
        tsm_buf_add(out, text);
    return fits;
}

static tsm_str simplified(tsm_buf *scratch, tsm_str name, int kept_depth, const char *ellipsis)
{
    scratch->size = 0;
    add_simplified(scratch, name, kept_depth, ellipsis);
    return tsm_buf_str(scratch);
}

/* For a phrase that ends in a name: "evaluate_function: torch::autograd::AccumulateGrad". */
static bool add_if_last_word_shrinks(tsm_buf *out, tsm_str name, size_t width)
{
    tsm_str start = {name.data, size_before(name, " ") + 1};
    if (start.size >= name.size || tsm_text_width(start) >= width)
        return false;
    size_t room = width - tsm_text_width(start);
    tsm_str word = without_scopes(tsm_str_skip(name, start.size), room);
    if (tsm_text_width(word) > room)
        return false;
    tsm_buf_add(out, start);
    tsm_buf_add(out, word);
    return true;
}

static void add_short_core(tsm_buf *out, tsm_str core, size_t width, const char *ellipsis, tsm_buf *scratch)
{
    for (int depth = MOST_TEMPLATE_DEPTH; depth > 0; depth--) {
        if (add_if_it_fits(out, simplified(scratch, core, depth, ellipsis), width))
            return;
    }
    /* Many kernels are one template, told apart only by its arguments, so those outrank its namespaces. */
    tsm_str last = without_scopes(tsm_buf_str(scratch), width);
    if (tsm_str_ends(core, ">") && size_before(last, "<") + LEAST_ARGUMENT_WIDTH <= width) {
        tsm_add_cut(out, last, width, 1, ellipsis);
        return;
    }
    last = without_scopes(simplified(scratch, core, 0, ellipsis), width);
    if (add_if_it_fits(out, last, width) || add_if_last_word_shrinks(out, last, width))
        return;
    if (tsm_str_ends(last, ">") && size_before(last, "<") > 0)
        last.size = size_before(last, "<");
    tsm_add_cut(out, last, width, width / 3, ellipsis);
}

void tsm_add_short_name(tsm_buf *out, tsm_str name, size_t width, const char *ellipsis)
{
    if (add_if_it_fits(out, name, width))
        return;
    if (!tsm_looks_like_cpp(name)) {
        /* Such names often differ only at the end: a path's file, a tuned kernel's sizes. */
        tsm_add_cut(out, name, width, width / 2, ellipsis);
        return;
    }
    tsm_str core = tsm_cpp_without_signature(name);
    if (add_if_it_fits(out, core, width))
        return;
    tsm_buf scratch = {0};
    add_short_core(out, core, width, ellipsis, &scratch);
    out->failed |= scratch.failed;
    tsm_buf_free(&scratch);
}
