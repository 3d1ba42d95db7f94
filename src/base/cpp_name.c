#include "base/cpp_name.h"

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

tsm_str tsm_cpp_take_token(tsm_str *text)
{
    static const char *const wholes[] = {
        TSM_CPP_ANONYMOUS, "operator()", "operator[]", "operator new", "operator delete",
        "operator<=>",     "operator<<", "operator>>", "operator->",   "operator<",
        "operator>",       "::",         "->"};
    size_t size = 0;
    for (size_t i = 0; i < TSM_COUNT(wholes) && size == 0; i++)
        size = text->data[0] == wholes[i][0] && tsm_str_starts(*text, wholes[i]) ? strlen(wholes[i]) : 0;
    if (size == 0) {
        while (size < text->size && tsm_is_word_char(text->data[size]))
            size++;
    }
    tsm_str token = {text->data, TSM_MAX(size, 1)};
    *text = tsm_str_skip(*text, token.size);
    return token;
}

int tsm_cpp_nesting(tsm_str token)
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

/* A space does not end the name in "operator bool" or "operator<< <int>". */
static bool operator_goes_on(tsm_str before_space)
{
    return tsm_str_ends(before_space, "operator") || tsm_str_ends(before_space, "<");
}

tsm_str tsm_cpp_without_signature(tsm_str name)
{
    tsm_str core = tsm_str_starts(name, "void ") ? tsm_str_skip(name, strlen("void ")) : name;
    const char *word = core.data, *group = NULL;
    int depth = 0;
    for (tsm_str rest = core; rest.size > 0;) {
        tsm_str token = tsm_cpp_take_token(&rest);
        if (depth == 0 && is_one_of(token.data[0], " *&") && token.data == word)
            word++;
        else if (depth == 0 && token.data[0] == ' ' && !tsm_str_starts(rest, "const") &&
                 !operator_goes_on((tsm_str){word, (size_t)(token.data - word)}))
            word = rest.data;
        if (depth == 0)
            group = tsm_str_is(token, "(") && token.data > word ? token.data : NULL;
        depth += tsm_cpp_nesting(token);
        if (depth == 0 && group && ends_signature(rest) && !tsm_str_starts(rest, " const::"))
            core = (tsm_str){word, (size_t)(group - word)};
        if (depth == 0 && tsm_str_starts(rest, " ["))
            break;
    }
    return core;
}

bool tsm_looks_like_cpp(tsm_str name)
{
    static const char *const types[] = {"void ",  "bool ",   "int ",   "unsigned ",
                                        "float ", "double ", "const ", "static "};
    int depth = 0;
    for (tsm_str rest = name; rest.size > 0 && depth >= 0;)
        depth += tsm_cpp_nesting(tsm_cpp_take_token(&rest));
    bool has_template = false;
    for (size_t i = 1; i < name.size; i++)
        has_template |= name.data[i] == '<' && tsm_is_word_char(name.data[i - 1]);
    tsm_str core = tsm_cpp_without_signature(name);
    bool is_call = core.size < name.size && (core.data == name.data || starts_with_any(name, types, TSM_COUNT(types)));
    return depth == 0 && (has_template || is_call || tsm_str_contains(name, TSM_STR("::")));
}

/* Tells "(float*, int)" and "()" from the "(3)" or "(warm)" of a label. `text` starts at the bracket. */
static bool lists_types(tsm_str text)
{
    static const char *const signs[] = {"*",    "&",     "::",     "void",     "bool",  "char", "short", "int",
                                        "long", "float", "double", "unsigned", "const", "dim3", "size_t"};
    if (tsm_str_starts(text, "()"))
        return true;
    while (text.size > 0) {
        tsm_str token = tsm_cpp_take_token(&text);
        if (tsm_is_word_char(token.data[0]) && tsm_str_starts(text, "<"))
            return true;
        for (size_t i = 0; i < TSM_COUNT(signs); i++) {
            if (tsm_str_is(token, signs[i]))
                return true;
        }
    }
    return false;
}

/* Display may guess, since it changes no figure. Folding adds rows together, so it asks for more evidence. */
static tsm_str core_to_fold(tsm_str name)
{
    tsm_str core = tsm_cpp_without_signature(name);
    tsm_str before = {name.data, (size_t)(core.data - name.data)}, after = tsm_str_skip(name, before.size + core.size);
    bool is_label = tsm_str_contains(before, TSM_STR(": "));
    bool has_scope = tsm_str_contains(core, TSM_STR("::")), has_arguments = tsm_str_ends(core, ">");
    bool takes_classes = after.size > 1 && tsm_is_word_char(after.data[1]) && after.data[1] > '9';
    if (tsm_str_is(before, "void ") && (after.size > 0 || has_scope || has_arguments))
        return core;
    return !is_label && (lists_types(after) || (takes_classes && (has_scope || has_arguments))) ? core : name;
}

/* `text` follows a "<". Gives what follows its ">", or `text` itself if they are comparisons: "a<b or c>d". */
static tsm_str after_arguments(tsm_str text)
{
    tsm_str rest = text, token = text;
    int depth = 1;
    while (depth > 0 && rest.size > 0)
        depth += tsm_cpp_nesting(token = tsm_cpp_take_token(&rest));
    bool is_template = depth == 0 && tsm_str_is(token, ">") && (rest.size == 0 || !tsm_is_word_char(rest.data[0]));
    return is_template ? rest : text;
}

static bool may_be_template(tsm_str token)
{
    return (tsm_is_word_char(token.data[0]) && token.data[0] > '9') || token.data[0] == ']';
}

void tsm_cpp_add_folded(tsm_buf *out, tsm_str name, bool is_surely_cpp)
{
    if (!is_surely_cpp && !tsm_looks_like_cpp(name)) {
        tsm_buf_add(out, name);
        return;
    }
    for (tsm_str rest = is_surely_cpp ? tsm_cpp_without_signature(name) : core_to_fold(name); rest.size > 0;) {
        tsm_str token = tsm_cpp_take_token(&rest);
        tsm_buf_add(out, token);
        size_t gap = tsm_str_ends(token, "<") && tsm_str_starts(rest, " <");
        if (!may_be_template(token) || !tsm_str_starts(tsm_str_skip(rest, gap), "<"))
            continue;
        tsm_str inside = tsm_str_skip(rest, gap + 1), after = after_arguments(inside);
        if (after.size == inside.size) {
            tsm_buf_add(out, rest);
            return;
        }
        rest = after;
    }
}
