/* A mangled name may refer back to its own parts, and each reference can double the result: 300 bytes can stand for
 * terabytes. The runtime has no limit and cannot be interrupted. So a name with many references is approached in
 * steps: a prefix that is too short to do harm is closed and demangled, and its true size says how much further it is
 * safe to go. That needs no second parser for the grammar. */
#include "base/demangle.h"

#include <dlfcn.h>
#include <errno.h>

enum {
    LONGEST_SYMBOL = 4096, /* libc++abi recurses once for each level, with no limit of its own. */
    LONGEST_ANSWER = 64 * 1024,
    LARGEST_RISK = 4 * 1024 * 1024, /* The most that one call may come to, going by the references in it. */
    PACK_GROWTH = 64,
    MOST_CONVERSIONS = 10, /* libstdc++ parses the type of each "cv" twice, and they nest. */
    MOST_OPEN_BRACKETS = 24,
    MOST_PROBES = 4000,
    RUNTIME_OUT_OF_MEMORY = -1,
};

static const char *const libraries[] = {"libstdc++.so.6", "libc++abi.so.1"};

/* GPU kernels are full of 16-bit floats, which runtimes before GCC 13 refuse or misread. Each travels as a built-in
 * type that no kernel uses. */
typedef struct {
    const char *code, *stand_in_code, *stand_in, *name;
} new_type;

static const new_type new_types[] = {{"DF16_", "Dd", "decimal64", "_Float16"}, {"DF16b", "De", "decimal128", "__bf16"}};

static const tsm_cpp_runtime *load(tsm_demangler *d, size_t which)
{
    tsm_cpp_runtime *runtime = &d->runtimes[which];
    if (!runtime->tried) {
        errno = 0;
        if ((runtime->library = dlopen(libraries[which], RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE)))
            *(void **)&runtime->demangle = dlsym(runtime->library, "__cxa_demangle");
        d->failed |= !runtime->demangle && errno == ENOMEM;
    }
    runtime->tried = true;
    return runtime->demangle ? runtime : NULL;
}

/* The caller frees the text. */
static char *call(tsm_demangler *d, const tsm_cpp_runtime *runtime, const char *symbol)
{
    int status = 0;
    char *text = runtime->demangle(symbol, NULL, NULL, &status);
    d->failed |= status == RUNTIME_OUT_OF_MEMORY;
    return text;
}

/* How many times larger the result may become for what starts at `text`. Look-alikes inside words only add caution. */
static size_t growth_at(const char *text)
{
    if (*text == 'S' || *text == 'T')
        return text[1 + strspn(text + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")] == '_' ? 2 : 1;
    return (*text == 'D' || *text == 's') && text[1] == 'p' ? PACK_GROWTH : 1;
}

/* How much of `symbol` is safe, given that its first `known` bytes come to `known_size`. */
static size_t safe_length(tsm_str symbol, size_t known, size_t known_size)
{
    size_t at = known;
    for (size_t risk = known_size; at < symbol.size; at++) {
        risk = (risk + 1) * growth_at(symbol.data + at);
        if (risk > LARGEST_RISK)
            break;
    }
    return at;
}

/* The demangled size of `prefix` once its brackets are closed; 0 if it cannot be made a name. */
static size_t measure(tsm_demangler *d, const tsm_cpp_runtime *runtime, tsm_str prefix, int *probes_left)
{
    d->probe.size = 0;
    tsm_buf_add(&d->probe, prefix);
    for (int closed = 0; closed <= MOST_OPEN_BRACKETS && --*probes_left > 0; closed++) {
        char *text = call(d, runtime, tsm_buf_text(&d->probe));
        size_t size = text ? strlen(text) : 0;
        free(text);
        if (size > 0)
            return size;
        tsm_buf_add_char(&d->probe, 'E');
    }
    return 0;
}

/* `symbol` has a NUL after it. */
static bool stays_small(tsm_demangler *d, const tsm_cpp_runtime *runtime, tsm_str symbol)
{
    int probes_left = MOST_PROBES;
    for (size_t known = 0, size = 0, end; (end = safe_length(symbol, known, size)) < symbol.size; known = end) {
        for (size = 0; end > known; end--) {
            bool may_end_type = symbol.data[end - 1] == 'E' || symbol.data[end - 1] == '_';
            if (may_end_type && (size = measure(d, runtime, (tsm_str){symbol.data, end}, &probes_left)) > 0)
                break;
        }
        if (size == 0 || size > LONGEST_ANSWER)
            return false;
    }
    return true;
}

static size_t count_conversions(const char *symbol)
{
    size_t count = 0;
    for (const char *at = symbol; (at = strstr(at, "cv")); at++)
        count++;
    return count;
}

/* Appends `text` with the new types' codes turned into their stand-ins', or the stand-ins' names into their own. */
static void add_swapped(tsm_buf *out, tsm_str text, bool is_mangled)
{
    while (text.size > 0) {
        const new_type *type = new_types, *end = new_types + TSM_COUNT(new_types);
        while (type < end && !tsm_str_starts(text, is_mangled ? type->code : type->stand_in))
            type++;
        tsm_buf_add(out,
                    type < end ? tsm_str_of(is_mangled ? type->stand_in_code : type->name) : (tsm_str){text.data, 1});
        text = tsm_str_skip(text, type < end ? strlen(is_mangled ? type->code : type->stand_in) : 1);
    }
}

/* The caller frees the text. */
static char *ask_runtimes(tsm_demangler *d)
{
    const char *symbol = tsm_buf_text(&d->symbol);
    char *text = NULL;
    for (size_t i = 0; i < TSM_COUNT(libraries) && !text && count_conversions(symbol) <= MOST_CONVERSIONS; i++) {
        const tsm_cpp_runtime *runtime = load(d, i);
        if (runtime && stays_small(d, runtime, tsm_str_of(symbol)))
            text = call(d, runtime, symbol);
    }
    return text;
}

static bool add_symbol(tsm_demangler *d, tsm_str symbol)
{
    bool swaps = tsm_str_contains(symbol, TSM_STR("DF16")) && !tsm_str_contains(symbol, TSM_STR("decimal"));
    d->symbol.size = 0;
    if (swaps)
        add_swapped(&d->symbol, symbol, true);
    else
        tsm_buf_add(&d->symbol, symbol);
    char *text = ask_runtimes(d);
    tsm_str answer = tsm_str_of(text);
    bool usable = answer.size > 0 && answer.size <= LONGEST_ANSWER;
    if (usable && swaps)
        add_swapped(&d->answer, answer, false);
    else if (usable)
        tsm_buf_add(&d->answer, answer);
    free(text);
    return usable;
}

/* `name` has a NUL after it. The runtimes differ in which suffixes they take and how they print them, so they get none.
 */
static uint32_t work_out(tsm_demangler *d, tsm_str name)
{
    tsm_str symbol = {name.data, strcspn(name.data, ". ")}, suffix = tsm_str_skip(name, symbol.size);
    d->answer.size = 0;
    if (!add_symbol(d, symbol))
        return 0;
    bool is_clone = tsm_str_starts(suffix, ".");
    tsm_buf_add_text(&d->answer, is_clone ? " [clone " : "");
    tsm_buf_add(&d->answer, suffix);
    tsm_buf_add_text(&d->answer, is_clone ? "]" : "");
    return tsm_string_pool_intern(&d->answers, tsm_buf_str(&d->answer));
}

bool tsm_demangle(tsm_demangler *d, tsm_str *name)
{
    if (!tsm_str_starts(*name, "_Z") || name->size > LONGEST_SYMBOL || memchr(name->data, '\0', name->size))
        return false;
    uint32_t id = tsm_string_pool_intern(&d->asked, *name);
    if (id >= d->answer_of.count && !(d->failed |= !tsm_vec_extend(&d->answer_of, (size_t)id + 1)))
        d->answer_of.items[id] = work_out(d, tsm_string_pool_get(&d->asked, id));
    d->failed |= d->asked.failed || d->answers.failed || d->symbol.failed || d->probe.failed || d->answer.failed;
    if (d->failed || d->answer_of.items[id] == 0)
        return false;
    *name = tsm_string_pool_get(&d->answers, d->answer_of.items[id]);
    return true;
}

void tsm_demangler_free(tsm_demangler *d)
{
    for (size_t i = 0; i < TSM_COUNT(d->runtimes); i++) {
        if (d->runtimes[i].library)
            dlclose(d->runtimes[i].library);
    }
    tsm_string_pool_free(&d->asked);
    tsm_string_pool_free(&d->answers);
    tsm_vec_free(&d->answer_of);
    tsm_buf_free(&d->symbol);
    tsm_buf_free(&d->probe);
    tsm_buf_free(&d->answer);
}
