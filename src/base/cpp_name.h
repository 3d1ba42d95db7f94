/* cpp_name.h: finds the parts of a C++ function's name, as compilers and demanglers print it. Any text is safe. */
#ifndef TSM_BASE_CPP_NAME_H
#define TSM_BASE_CPP_NAME_H

#include "base/buf.h"

#define TSM_CPP_ANONYMOUS "(anonymous namespace)::"

static inline bool tsm_is_word_char(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* Takes a word, a whole operator's name, or one character, so that the `<` of `operator<` is not seen as a bracket.
 * `*text` is not empty. */
tsm_str tsm_cpp_take_token(tsm_str *text);
/* 1 for a token that opens a bracket, -1 for one that closes one. */
int tsm_cpp_nesting(tsm_str token);
/* False for prose with brackets, such as "Load level(3)", which must not lose its first words as a return type. */
bool tsm_looks_like_cpp(tsm_str name);
/* The part between the return type and the parameters. A name with no parameter list keeps its first words, which
 * may be prose: "backward: at::add". */
tsm_str tsm_cpp_without_signature(tsm_str name);
/* Appends `name` without its signature and template arguments, or whole if it is not C++. */
void tsm_cpp_add_folded(tsm_buf *out, tsm_str name, bool is_surely_cpp);

#endif
