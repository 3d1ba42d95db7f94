#include "analyze/criteria.h"

#include "base/cpp_name.h"
#include "base/number.h"
#include "base/suggest.h"
#include "model/kind.h"

tsm_status tsm_parse_time_option(const char *option, const char *text, int64_t *ns, tsm_error *err)
{
    if (!tsm_parse_duration(tsm_str_of(text), ns))
        return tsm_fail(err, TSM_USAGE, "%s takes a time with its unit, such as 1.5s or 200ms, not '%s'", option, text);
    return TSM_OK;
}

tsm_status tsm_parse_set_option(const char *what, const char *text, const char *const *choices, size_t count,
                                unsigned *set, tsm_error *err)
{
    *set = 0;
    for (tsm_str rest = tsm_str_of(text), word; tsm_str_split(&rest, ',', &word);) {
        size_t index;
        TSM_TRY(tsm_choose(what, tsm_str_trim(word), choices, count, &index, err));
        *set |= 1u << index;
    }
    return TSM_OK;
}

tsm_status tsm_parse_scope(const tsm_options *options, bool *by_process, tsm_error *err)
{
    static const char *const scopes[] = {"thread", "process"};
    size_t scope = 0;
    if (options->scope)
        TSM_TRY(tsm_choose("scope", tsm_str_of(options->scope), scopes, TSM_COUNT(scopes), &scope, err));
    *by_process = scope == 1;
    return TSM_OK;
}

static tsm_status parse_frames(const char *text, tsm_criteria *c, tsm_error *err)
{
    tsm_str last = tsm_str_of(text), first;
    tsm_str_split(&last, ':', &first);
    if (!last.data)
        last = first;
    c->has_frames = true;
    c->last_frame = INT64_MAX;
    if (!*text || (first.size > 0 && !tsm_parse_int(first, &c->first_frame)) ||
        (last.size > 0 && !tsm_parse_int(last, &c->last_frame)) || c->first_frame < 0 || c->last_frame < c->first_frame)
        return tsm_fail(err, TSM_USAGE, "--frames takes the first and the last number, such as 10:19, not '%s'", text);
    return TSM_OK;
}

static tsm_status parse_window(const tsm_options *options, tsm_criteria *c, tsm_error *err)
{
    static const char *const alignments[] = {"start", "clock"};
    if ((c->has_from = options->from != NULL))
        TSM_TRY(tsm_parse_time_option("--from", options->from, &c->from, err));
    if ((c->has_to = options->to != NULL))
        TSM_TRY(tsm_parse_time_option("--to", options->to, &c->to, err));
    if (c->has_from && c->has_to && c->to <= c->from)
        return tsm_fail(err, TSM_USAGE, "--to %s is not after --from %s", options->to, options->from);
    if (options->frames)
        TSM_TRY(parse_frames(options->frames, c, err));
    size_t alignment = 0;
    if (options->align)
        TSM_TRY(tsm_choose("alignment", tsm_str_of(options->align), alignments, 2, &alignment, err));
    c->shared_clock = alignment == 1;
    return TSM_OK;
}

/* The last "=" divides, since an expression may need one, as in "(?=" or "operator==". */
static tsm_status parse_rename(const char *text, tsm_criteria *c, tsm_error *err)
{
    const char *sign = strrchr(text, '=');
    if (!sign || sign == text)
        return tsm_fail(err, TSM_USAGE, "--rename takes EXPRESSION=TEXT, such as 'job [0-9]+=job', not '%s'", text);
    if (!tsm_vec_push(&c->renames, (tsm_rename){.replacement = tsm_str_of(sign + 1)}))
        return tsm_fail_memory(err);
    tsm_rename *rename = tsm_vec_last(&c->renames);
    TSM_TRY(tsm_regex_new("--rename", (tsm_str){text, (size_t)(sign - text)}, &rename->pattern, err));
    return tsm_regex_check_replacement(rename->pattern, rename->replacement, err);
}

static tsm_status parse_regex(const char *option, const char *text, tsm_regex **out, tsm_error *err)
{
    return text ? tsm_regex_new(option, tsm_str_of(text), out, err) : TSM_OK;
}

tsm_status tsm_criteria_parse(const tsm_options *options, tsm_criteria *out, tsm_error *err)
{
    *out = (tsm_criteria){.kinds = TSM_ALL_KINDS};
    out->shortens = options->short_names;
    out->demangles = options->demangle || options->short_names;
    if ((out->has_kinds = options->kind != NULL))
        TSM_TRY(tsm_parse_set_option("kind", options->kind, tsm_kind_names, TSM_KIND_COUNT, &out->kinds, err));
    if (options->filter)
        TSM_TRY(tsm_regex_new_any_case("--filter", tsm_str_of(options->filter), &out->filter, err));
    if (options->track)
        TSM_TRY(tsm_regex_new_any_case("--track", tsm_str_of(options->track), &out->track, err));
    TSM_TRY(parse_regex("--regex", options->regex, &out->regex, err));
    TSM_TRY(parse_regex("--exclude", options->exclude, &out->exclude, err));
    TSM_TRY(parse_regex("--within", options->within, &out->within, err));
    for (size_t i = 0; i < options->renames.count; i++)
        TSM_TRY(parse_rename(options->renames.items[i], out, err));
    return parse_window(options, out, err);
}

bool tsm_criteria_limit_time(const tsm_criteria *c)
{
    return c->has_from || c->has_to || c->has_frames || c->within;
}

bool tsm_criteria_pick_work(const tsm_criteria *c)
{
    return c->filter || c->track || c->regex || c->exclude || c->within ||
           (c->kinds & TSM_DEVICE_WORK_KINDS) != TSM_DEVICE_WORK_KINDS;
}

bool tsm_criteria_change_names(const tsm_criteria *c)
{
    return c->demangles || c->renames.count > 0;
}

static tsm_str readable_name(tsm_criteria *c, tsm_str name)
{
    bool was_mangled = c->demangles && tsm_demangle(&c->demangler, &name);
    if (c->shortens) {
        c->shortened.size = 0;
        tsm_cpp_add_folded(&c->shortened, name, was_mangled);
        name = tsm_buf_str(&c->shortened);
    }
    return name;
}

tsm_str tsm_criteria_rename(void *criteria, tsm_str name)
{
    tsm_criteria *c = criteria;
    name = readable_name(c, name.data ? name : TSM_STR(""));
    if (c->demangler.failed || c->shortened.failed)
        return (tsm_str){NULL, 0};
    for (size_t i = 0; i < c->renames.count; i++) {
        tsm_buf *out = &c->renamed[i % 2];
        out->size = 0;
        tsm_regex_replace(c->renames.items[i].pattern, name, c->renames.items[i].replacement, out);
        if (out->failed)
            return (tsm_str){NULL, 0};
        name = tsm_buf_str(out);
    }
    return name;
}

tsm_status tsm_criteria_check(const tsm_criteria *c, tsm_error *err)
{
    for (size_t i = 0; i < c->renames.count; i++)
        TSM_TRY(tsm_regex_check(c->renames.items[i].pattern, err));
    const tsm_regex *const others[] = {c->filter, c->track, c->regex, c->exclude, c->within};
    for (size_t i = 0; i < TSM_COUNT(others); i++)
        TSM_TRY(tsm_regex_check(others[i], err));
    return TSM_OK;
}

void tsm_criteria_free(tsm_criteria *c)
{
    for (size_t i = 0; i < c->renames.count; i++)
        tsm_regex_free(c->renames.items[i].pattern);
    tsm_vec_free(&c->renames);
    tsm_regex_free(c->filter);
    tsm_regex_free(c->track);
    tsm_regex_free(c->regex);
    tsm_regex_free(c->exclude);
    tsm_regex_free(c->within);
    tsm_demangler_free(&c->demangler);
    tsm_buf_free(&c->shortened);
    tsm_buf_free(&c->renamed[0]);
    tsm_buf_free(&c->renamed[1]);
}

static void add_option(tsm_buf *out, const char *name, const char *value)
{
    if (value) {
        tsm_add_shell_word(out, name);
        tsm_add_shell_word(out, value);
    }
}

void tsm_describe_choice(const tsm_options *o, tsm_buf *out)
{
    const char *const pairs[][2] = {
        {"--filter", o->filter}, {"--regex", o->regex},        {"--exclude", o->exclude}, {"--kind", o->kind},
        {"--track", o->track},   {"--from", o->from},          {"--to", o->to},           {"--frames", o->frames},
        {"--within", o->within}, {"--time-unit", o->time_unit}};
    for (size_t i = 0; i < TSM_COUNT(pairs); i++)
        add_option(out, pairs[i][0], pairs[i][1]);
    if ((o->from || o->to) && tsm_str_is(tsm_str_of(o->align), "clock"))
        add_option(out, "--align", o->align);
    if (o->demangle || o->short_names)
        tsm_add_shell_word(out, o->short_names ? "--short-names" : "--demangle");
    for (size_t i = 0; i < o->renames.count; i++)
        add_option(out, "--rename", o->renames.items[i]);
}
