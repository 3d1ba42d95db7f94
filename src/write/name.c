#include "write/name.h"

#include "write/text.h"

/* Fewer columns than this say nothing about a template's arguments. */
enum { LEAST_ARGUMENT_WIDTH = 10, MOST_TEMPLATE_DEPTH = 3 };

static const char anonymous[] = "(anonymous namespace)::";

static bool is_word_char(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

/* Takes a word, a whole operator's name, or one character, so that the `<` of `operator<` is not seen as a bracket. */
static tsm_str take_token(tsm_str *text)
{
    static const char *const wholes[] = {anonymous,     "operator()", "operator[]", "operator new", "operator delete",
                                         "operator<=>", "operator<<", "operator>>", "operator->",   "operator<",
                                         "operator>",   "::",         "->"};
    size_t size = 0;
    for (size_t i = 0; i < TSM_COUNT(wholes) && size == 0; i++)
        size = text->data[0] == wholes[i][0] && tsm_str_starts(*text, wholes[i]) ? strlen(wholes[i]) : 0;
    if (size == 0) {
        while (size < text->size && is_word_char(text->data[size]))
            size++;
    }
    tsm_str token = {text->data, TSM_MAX(size, 1)};
    *text = tsm_str_skip(*text, token.size);
    return token;
}

/* 1 for a token that opens a bracket, -1 for one that closes one. */
static int nesting(tsm_str token)
{
    return token.size != 1 ? 0 : is_one_of(token.data[0], "<([{") - is_one_of(token.data[0], ">)]}");
}

static bool starts_with_any(tsm_str text, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (tsm_str_starts(text, prefixes[i]))
            return true;
    }
    return false;
}

/* True if `text` is what compilers put after a parameter list. */
static bool ends_signature(tsm_str text)
{
    static const char *const endings[] = {" const", " volatile", " noexcept", " &", " [", ".kd", " ->"};
    return text.size == 0 || starts_with_any(text, endings, TSM_COUNT(endings));
}

/* A name with no parameter list keeps its first words, which may be prose: "backward: at::add". */
static tsm_str without_signature(tsm_str name)
{
    tsm_str core = tsm_str_starts(name, "void ") ? tsm_str_skip(name, strlen("void ")) : name;
    const char *word = core.data, *group = NULL;
    int depth = 0;
    for (tsm_str rest = core; rest.size > 0;) {
        tsm_str token = take_token(&rest);
        if (depth == 0 && is_one_of(token.data[0], " *&") && token.data == word)
            word++;
        else if (depth == 0 && token.data[0] == ' ' && !tsm_str_starts(rest, "const") &&
                 !tsm_str_ends((tsm_str){word, (size_t)(token.data - word)}, "operator"))
            word = rest.data;
        if (depth == 0)
            group = tsm_str_is(token, "(") && token.data > word ? token.data : NULL;
        depth += nesting(token);
        if (depth == 0 && group && ends_signature(rest) && !tsm_str_starts(rest, " const::"))
            core = (tsm_str){word, (size_t)(group - word)};
        if (depth == 0 && tsm_str_starts(rest, " ["))
            break;
    }
    return core;
}

/* Prose with brackets, such as "Load level(3)", must not lose its first words as a return type. */
static bool looks_like_cpp(tsm_str name)
{
    static const char *const types[] = {"void ",  "bool ",   "int ",   "unsigned ",
                                        "float ", "double ", "const ", "static "};
    int depth = 0;
    for (tsm_str rest = name; rest.size > 0 && depth >= 0;)
        depth += nesting(take_token(&rest));
    bool has_template = false;
    for (size_t i = 1; i < name.size; i++)
        has_template |= name.data[i] == '<' && is_word_char(name.data[i - 1]);
    tsm_str core = without_signature(name);
    bool is_call = core.size < name.size && (core.data == name.data || starts_with_any(name, types, TSM_COUNT(types)));
    return depth == 0 && (has_template || is_call || tsm_str_contains(name, TSM_STR("::")));
}

/* Appends `name` without the namespaces inside its brackets, and with templates below `kept_depth` left hollow. */
static void add_simplified(tsm_buf *out, tsm_str name, int kept_depth, const char *ellipsis)
{
    int depth = 0, hollow_at = -1;
    while (name.size > 0) {
        tsm_str token = take_token(&name);
        int before = depth;
        depth += nesting(token);
        if (hollow_at >= 0 && depth > hollow_at)
            continue;
        hollow_at = -1;
        if (depth > 0 && is_word_char(token.data[0]) && tsm_str_starts(name, "::"))
            name = tsm_str_skip(name, 2);
        else if (!tsm_str_is(token, anonymous) && !(tsm_str_is(token, " ") && tsm_str_starts(name, ">")))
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
        tsm_str token = take_token(&rest);
        if (depth == 0 && tsm_str_is(token, wanted))
            return (size_t)(token.data - name.data);
        depth += nesting(token);
    }
    return name.size;
}

/* Drops the outermost scopes until `name` fits or has none left. A lambda keeps the function that it is in. */
static tsm_str without_scopes(tsm_str name, size_t width)
{
    for (size_t used = tsm_text_width(name); used > width;) {
        tsm_str scope = {name.data, size_before(name, "::") + 2};
        if (scope.size >= name.size || is_one_of(name.data[scope.size], "{<") || memchr(scope.data, ' ', scope.size))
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
    if (!looks_like_cpp(name)) {
        /* Such names often differ only at the end: a path's file, a tuned kernel's sizes. */
        tsm_add_cut(out, name, width, width / 2, ellipsis);
        return;
    }
    tsm_str core = without_signature(name);
    if (add_if_it_fits(out, core, width))
        return;
    tsm_buf scratch = {0};
    add_short_core(out, core, width, ellipsis, &scratch);
    out->failed |= scratch.failed;
    tsm_buf_free(&scratch);
}
