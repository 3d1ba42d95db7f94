#include "sql/schema.h"

#include "model/export_format.h"

static const tsm_sql_value null = {.tag = TSM_SQL_NULL};

static tsm_sql_value integer(int64_t value)
{
    return (tsm_sql_value){.integer = value, .tag = TSM_SQL_INTEGER};
}

static tsm_sql_value integer_if(bool known, int64_t value)
{
    return known ? integer(value) : null;
}

static tsm_sql_value real(double value)
{
    return (tsm_sql_value){.real = value, .tag = TSM_SQL_REAL};
}

static tsm_sql_value string(uint32_t id)
{
    return (tsm_sql_value){.id = id, .tag = TSM_SQL_STRING};
}

static tsm_sql_value string_if_any(uint32_t id)
{
    return id ? string(id) : null;
}

static tsm_sql_value word(const char *const *words, unsigned id)
{
    return *words[id] ? (tsm_sql_value){.words = words, .id = id, .tag = TSM_SQL_WORD} : null;
}

static tsm_sql_value id_of(int64_t cleared, int64_t place)
{
    return integer_if(place != TSM_SQL_NONE, cleared + place + 1);
}

static tsm_sql_value name_of(const tsm_dataset *d, uint32_t site)
{
    return site == TSM_SQL_NONE ? null : string(d->sites.items[site].name);
}

static tsm_sql_value label_of(const tsm_dataset *d, uint32_t track)
{
    return string(d->tracks.items[track].label);
}

static tsm_sql_value path_of(const tsm_dataset *d, uint32_t track)
{
    return string(d->files.items[d->tracks.items[track].file].path);
}

static tsm_sql_value value_of(const tsm_sql_arg *arg)
{
    if (arg->type == TSM_ARG_TEXT || arg->type == TSM_ARG_JSON)
        return string(arg->text);
    return arg->type == TSM_ARG_REAL ? real(arg->real) : integer(arg->integer);
}

/* Defines a column's `get` as an expression of the dataset `d` and the row `r`. */
#define CELL(name, type, expression) \
    static tsm_sql_value name(const tsm_dataset *d, const void *row) \
    { \
        const type *r = row; \
        (void)d; \
        return expression; \
    }

#define ROWS(list) \
    static tsm_sql_rows list##_rows(const tsm_dataset *d) \
    { \
        return (tsm_sql_rows){(const char *)d->list.items, d->list.count, sizeof *d->list.items}; \
    }

CELL(file_id, tsm_origin, id_of(d->cleared.files, r - d->files.items))
CELL(file_path, tsm_origin, string(r->path))
CELL(file_format, tsm_origin, string(r->format))
CELL(file_rank, tsm_origin, integer_if(r->rank >= 0, r->rank))
CELL(file_world_size, tsm_origin, integer_if(r->world_size > 0, r->world_size))
CELL(file_first, tsm_origin, integer_if(r->first <= r->last, r->first))
CELL(file_last, tsm_origin, integer_if(r->first <= r->last, r->last))
CELL(file_zero, tsm_origin, integer(r->zero))
CELL(file_base_time, tsm_origin, integer(r->base_time))
CELL(file_boot_offset, tsm_origin, integer_if(r->has_boot_offset, r->boot_offset))
CELL(file_cut_off, tsm_origin, integer(r->cut_off))
CELL(file_classes_unknown, tsm_origin, integer(r->classes_unknown))

CELL(problem_file, tsm_sql_problem, string(d->files.items[r->file].path))
CELL(problem_severity, tsm_sql_problem, word(tsm_severity_words, r->severity))
CELL(problem_text, tsm_sql_problem, string(r->text))

CELL(track_id, tsm_sql_track, id_of(d->cleared.tracks, r - d->tracks.items))
CELL(track_parent, tsm_sql_track, id_of(d->cleared.tracks, r->about.parent))
CELL(track_label, tsm_sql_track, string(r->label))
CELL(track_type, tsm_sql_track, word(tsm_track_type_words, r->about.type))
CELL(track_name, tsm_sql_track, string_if_any(r->about.name))
CELL(track_producer_id, tsm_sql_track, string_if_any(r->about.id))
CELL(track_file, tsm_sql_track, string(d->files.items[r->file].path))
CELL(track_file_id, tsm_sql_track, id_of(d->cleared.files, r->file))
CELL(track_group, tsm_sql_track, string_if_any(r->about.group))
CELL(track_rank, tsm_sql_track, integer_if(r->about.type == TSM_TRACK_WORKER || r->about.rank, r->about.rank))
CELL(track_nests, tsm_sql_track, integer(r->about.work_nests))
CELL(track_children_first, tsm_sql_track, integer(r->about.emitted_at_end))

CELL(site_id, tsm_site, id_of(d->cleared.sites, r - d->sites.items))
CELL(site_kind, tsm_site, word(tsm_kind_names, r->kind))
CELL(site_name, tsm_site, string(r->name))
CELL(site_category, tsm_site, string_if_any(r->category))
CELL(site_class, tsm_site, word(tsm_class_words, r->work))
CELL(site_role, tsm_site, word(tsm_role_words, r->role))
CELL(site_step, tsm_site, integer_if(r->role == TSM_ROLE_STEP || r->step, r->step))
CELL(site_source_name, tsm_site, string_if_any(r->location_name))
CELL(site_source_file, tsm_site, string_if_any(r->file))
CELL(site_source_line, tsm_site, integer_if(r->line, r->line))

CELL(span_id, tsm_span, id_of(d->cleared.spans, r - d->spans.items))
CELL(span_kind, tsm_span, site_kind(d, &d->sites.items[r->site]))
CELL(span_name, tsm_span, name_of(d, r->site))
CELL(span_track, tsm_span, label_of(d, r->track))
CELL(span_start, tsm_span, integer(r->start))
CELL(span_duration, tsm_span, tsm_span_is_finished(r) ? integer(r->end - r->start) : null)
CELL(span_text, tsm_span, string(d->texts.items[r - d->spans.items]))
CELL(span_file, tsm_span, path_of(d, r->track))
CELL(span_category, tsm_span, site_category(d, &d->sites.items[r->site]))
CELL(span_class, tsm_span, site_class(d, &d->sites.items[r->site]))
CELL(span_depth, tsm_span, integer(d->nesting.items[r - d->spans.items].depth))
CELL(span_parent, tsm_span, id_of(d->cleared.spans, d->nesting.items[r - d->spans.items].parent))
CELL(span_launch, tsm_span, integer_if(r->launch, (int64_t)r->launch))
CELL(span_track_id, tsm_span, id_of(d->cleared.tracks, r->track))
CELL(span_site_id, tsm_span, id_of(d->cleared.sites, r->site))

CELL(arg_span, tsm_sql_arg, id_of(d->cleared.spans, r->span))
CELL(arg_key, tsm_sql_arg, string(r->key))
CELL(arg_value, tsm_sql_arg, value_of(r))
CELL(arg_type, tsm_sql_arg, word(tsm_arg_type_words, r->type))

CELL(link_name, tsm_sql_link, name_of(d, r->site))
CELL(link_from, tsm_sql_link, label_of(d, r->from_track))
CELL(link_to, tsm_sql_link, label_of(d, r->to_track))
CELL(link_start, tsm_sql_link, integer(r->from_time))
CELL(link_duration, tsm_sql_link, integer(r->to_time - r->from_time))
CELL(link_key, tsm_sql_link, string(r->key))
CELL(link_file, tsm_sql_link, path_of(d, r->from_track))
CELL(link_from_id, tsm_sql_link, id_of(d->cleared.tracks, r->from_track))
CELL(link_to_id, tsm_sql_link, id_of(d->cleared.tracks, r->to_track))
CELL(link_site_id, tsm_sql_link, id_of(d->cleared.sites, r->site))

CELL(sample_name, tsm_sample, name_of(d, r->site))
CELL(sample_track, tsm_sample, label_of(d, r->track))
CELL(sample_time, tsm_sample, integer(r->time))
CELL(sample_value, tsm_sample, real(r->value))
CELL(sample_file, tsm_sample, path_of(d, r->track))
CELL(sample_track_id, tsm_sample, id_of(d->cleared.tracks, r->track))
CELL(sample_site_id, tsm_sample, id_of(d->cleared.sites, r->site))

ROWS(files)
ROWS(problems)
ROWS(tracks)
ROWS(sites)
ROWS(spans)
ROWS(args)
ROWS(launches)
ROWS(links)
ROWS(samples)
ROWS(activity)

static const tsm_sql_column files[] = {
    {"id", TSM_SQL_KEY, file_id, 0},
    {"file", TSM_SQL_TEXT, file_path, 0},
    {"format", TSM_SQL_TEXT, file_format, 0},
    {"rank", TSM_SQL_NUMBER, file_rank, 0},
    {"world_size", TSM_SQL_NUMBER, file_world_size, 0},
    {"first_ns", TSM_SQL_NUMBER, file_first, 0},
    {"last_ns", TSM_SQL_NUMBER, file_last, 0},
    {"zero_ns", TSM_SQL_NUMBER, file_zero, 0},
    {"clock_offset_ns", TSM_SQL_NUMBER, file_base_time, 0},
    {"boot_offset_ns", TSM_SQL_NUMBER, file_boot_offset, 0},
    {"cut_off", TSM_SQL_NUMBER, file_cut_off, 0},
    {"classes_unknown", TSM_SQL_NUMBER, file_classes_unknown, 0},
};

static const tsm_sql_column problems[] = {
    {"file", TSM_SQL_TEXT, problem_file, 0},
    {"severity", TSM_SQL_TEXT, problem_severity, 0},
    {"text", TSM_SQL_TEXT, problem_text, 0},
};

static const tsm_sql_column tracks[] = {
    {"id", TSM_SQL_KEY, track_id, 0},
    {"parent_id", TSM_SQL_NUMBER, track_parent, 0},
    {"track", TSM_SQL_TEXT, track_label, 0},
    {"type", TSM_SQL_TEXT, track_type, 0},
    {"name", TSM_SQL_TEXT, track_name, 0},
    {"producer_id", TSM_SQL_TEXT, track_producer_id, 0},
    {"file", TSM_SQL_TEXT, track_file, 0},
    {"file_id", TSM_SQL_NUMBER, track_file_id, 0},
    {"worker_type", TSM_SQL_TEXT, track_group, 0},
    {"worker_rank", TSM_SQL_NUMBER, track_rank, 0},
    {"work_nests", TSM_SQL_NUMBER, track_nests, 0},
    {"children_first", TSM_SQL_NUMBER, track_children_first, 0},
};

static const tsm_sql_column sites[] = {
    {"id", TSM_SQL_KEY, site_id, 0},
    {"kind", TSM_SQL_TEXT, site_kind, 0},
    {"name", TSM_SQL_TEXT, site_name, 0},
    {"category", TSM_SQL_TEXT, site_category, 0},
    {"class", TSM_SQL_TEXT, site_class, 0},
    {"role", TSM_SQL_TEXT, site_role, 0},
    {"step", TSM_SQL_NUMBER, site_step, 0},
    {"source_name", TSM_SQL_TEXT, site_source_name, 0},
    {"source_file", TSM_SQL_TEXT, site_source_file, 0},
    {"source_line", TSM_SQL_NUMBER, site_source_line, 0},
};

static const tsm_sql_column spans[] = {
    {"id", TSM_SQL_KEY, span_id, 0},
    {"kind", TSM_SQL_TEXT, span_kind, 0},
    {"name", TSM_SQL_TEXT, span_name, 0},
    {"track", TSM_SQL_TEXT, span_track, 0},
    {"start_ns", TSM_SQL_NUMBER, span_start, 0},
    {"duration_ns", TSM_SQL_NUMBER, span_duration, 0},
    {"text", TSM_SQL_TEXT, span_text, TSM_NEED_TEXT},
    {"file", TSM_SQL_TEXT, span_file, 0},
    {"category", TSM_SQL_TEXT, span_category, 0},
    {"depth", TSM_SQL_NUMBER, span_depth, TSM_NEED_NESTING},
    {"parent_id", TSM_SQL_ID, span_parent, TSM_NEED_NESTING},
    {"launch_id", TSM_SQL_ID, span_launch, TSM_NEED_LAUNCHES},
    {"track_id", TSM_SQL_NUMBER, span_track_id, 0},
    {"site_id", TSM_SQL_NUMBER, span_site_id, 0},
};

static const tsm_sql_column args[] = {
    {"span_id", TSM_SQL_ID, arg_span, 0},
    {"key", TSM_SQL_TEXT, arg_key, 0},
    {"value", TSM_SQL_ANY, arg_value, 0},
    {"type", TSM_SQL_TEXT, arg_type, 0},
};

static const tsm_sql_column launches[] = {
    {"launch_id", TSM_SQL_ID, span_launch, 0},
    {"name", TSM_SQL_TEXT, span_name, 0},
    {"track", TSM_SQL_TEXT, span_track, 0},
    {"start_ns", TSM_SQL_NUMBER, span_start, 0},
    {"duration_ns", TSM_SQL_NUMBER, span_duration, 0},
    {"file", TSM_SQL_TEXT, span_file, 0},
    {"track_id", TSM_SQL_NUMBER, span_track_id, 0},
    {"site_id", TSM_SQL_NUMBER, span_site_id, 0},
};

static const tsm_sql_column links[] = {
    {"name", TSM_SQL_TEXT, link_name, 0},
    {"from_track", TSM_SQL_TEXT, link_from, 0},
    {"to_track", TSM_SQL_TEXT, link_to, 0},
    {"start_ns", TSM_SQL_NUMBER, link_start, 0},
    {"duration_ns", TSM_SQL_NUMBER, link_duration, 0},
    {"key", TSM_SQL_TEXT, link_key, 0},
    {"file", TSM_SQL_TEXT, link_file, 0},
    {"from_track_id", TSM_SQL_NUMBER, link_from_id, 0},
    {"to_track_id", TSM_SQL_NUMBER, link_to_id, 0},
    {"site_id", TSM_SQL_NUMBER, link_site_id, 0},
};

static const tsm_sql_column counters[] = {
    {"name", TSM_SQL_TEXT, sample_name, 0},         {"track", TSM_SQL_TEXT, sample_track, 0},
    {"time_ns", TSM_SQL_NUMBER, sample_time, 0},    {"value", TSM_SQL_FLOAT, sample_value, 0},
    {"file", TSM_SQL_TEXT, sample_file, 0},         {"track_id", TSM_SQL_NUMBER, sample_track_id, 0},
    {"site_id", TSM_SQL_NUMBER, sample_site_id, 0},
};

static const tsm_sql_column activity[] = {
    {"class", TSM_SQL_TEXT, span_class, 0},
    {"name", TSM_SQL_TEXT, span_name, 0},
    {"track", TSM_SQL_TEXT, span_track, 0},
    {"start_ns", TSM_SQL_NUMBER, span_start, 0},
    {"duration_ns", TSM_SQL_NUMBER, span_duration, 0},
    {"file", TSM_SQL_TEXT, span_file, 0},
    {"track_id", TSM_SQL_NUMBER, span_track_id, 0},
    {"site_id", TSM_SQL_NUMBER, span_site_id, 0},
};

/* A reader makes tracks and sites only for the events that it is asked for. */
enum { EVERY_EVENT = TSM_SQL_NEED_SPANS | TSM_NEED_LINKS | TSM_NEED_SAMPLES | TSM_NEED_LAUNCHES };

#define TABLE(name) #name, name, TSM_COUNT(name)

const tsm_sql_table tsm_sql_tables[TSM_SQL_TABLE_COUNT] = {
    {TABLE(files), files_rows, 0, true},
    {TABLE(problems), problems_rows, EVERY_EVENT, true},
    {TABLE(tracks), tracks_rows, EVERY_EVENT, true},
    {TABLE(sites), sites_rows, EVERY_EVENT, true},
    {TABLE(spans), spans_rows, TSM_SQL_NEED_SPANS, false},
    {TABLE(args), args_rows, TSM_SQL_NEED_SPANS | TSM_NEED_ARGS, false},
    {TABLE(launches), launches_rows, TSM_SQL_NEED_SPANS | TSM_NEED_LAUNCHES, false},
    {TABLE(links), links_rows, TSM_NEED_LINKS, false},
    {TABLE(counters), samples_rows, TSM_NEED_SAMPLES, false},
    {TABLE(activity), activity_rows, TSM_NEED_ACTIVITY, false},
};

void tsm_sql_declare(const tsm_sql_table *table, tsm_buf *out)
{
    static const char *const types[] = {[TSM_SQL_KEY] = " INTEGER PRIMARY KEY",
                                        [TSM_SQL_ID] = " INTEGER",
                                        [TSM_SQL_NUMBER] = " INTEGER",
                                        [TSM_SQL_TEXT] = " TEXT",
                                        [TSM_SQL_FLOAT] = " REAL",
                                        [TSM_SQL_ANY] = ""};
    tsm_buf_printf(out, "CREATE TABLE %s (", table->name);
    for (size_t i = 0; i < table->column_count; i++)
        tsm_buf_printf(out, "%s%s%s", i ? ", " : "", table->columns[i].name, types[table->columns[i].type]);
    tsm_buf_add_text(out, ");");
}
