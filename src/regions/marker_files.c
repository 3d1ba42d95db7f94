#include "regions/marker_files.h"

#include "regions/owned_folder.h"

#include <inttypes.h>
#include <stdio.h>

enum { LONGEST_NAME = 255, NAME_ROOM = LONGEST_NAME + 64 };

typedef struct {
    const tsm_profile *profile;
    tsm_owned_folder folder;
    tsm_buf lines;
    tsm_owned_file table; /* With its name inside a region's folder. */
    const char *twin;
    size_t stale;
} writer;

static void add_json(tsm_buf *out, const tsm_blocks *blocks, const tsm_marker_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        tsm_buf_printf(out, "%s\n    \"%" PRIu64 "\": {", i ? "," : "{", list->items[i].region);
        for (int stage = 0; stage < TSM_MARKER_STAGES; stage++) {
            tsm_marker_ids ids = tsm_marker_ids_of(blocks, &list->items[i].at[stage]);
            const char *name = tsm_marker_stage_names[stage];
            tsm_buf_printf(out,
                           "%s\n        \"%s_marker_bbid\": %" PRIu64 ",\n        \"%s_marker_bbid_count\": %" PRIu64
                           ",\n        \"%s_marker_fid\": %" PRIu64,
                           stage ? "," : "", name, ids.block_id, name, ids.count, name, ids.function_id);
        }
        tsm_buf_add_text(out, "\n    }");
    }
    tsm_buf_add_text(out, "\n}");
}

static void set_nine_lines(tsm_buf *out, const tsm_blocks *blocks, const tsm_marker_row *row)
{
    out->size = 0;
    for (int stage = 0; stage < TSM_MARKER_STAGES; stage++) {
        tsm_marker_ids ids = tsm_marker_ids_of(blocks, &row->at[stage]);
        tsm_buf_printf(out, "%" PRIu64 "\n%" PRIu64 "\n%" PRIu64 "\n", ids.function_id, ids.block_id, ids.count);
    }
}

/* The copy is plain text, so a compressed table or a pipe cannot lend it its name. */
static const char *table_name(const tsm_profile *profile)
{
    const char *slash = strrchr(profile->table_path, '/'), *name = slash ? slash + 1 : profile->table_path;
    tsm_str text = tsm_str_of(name);
    if (text.size <= LONGEST_NAME && !strchr(name, '\n') && !tsm_str_ends(text, "_marker_info.txt") &&
        (tsm_str_ends(text, ".txt") || tsm_str_ends(text, ".csv")))
        return name;
    return tsm_str_starts(tsm_buf_str(&profile->blocks.text), "Function") ? "bb_info.csv" : "basic-block-info.txt";
}

static tsm_status put_region(writer *w, const tsm_marker_row *row, bool chosen, tsm_error *err)
{
    char name[NAME_ROOM];
    snprintf(name, sizeof name, "%" PRIu64 "/%" PRIu64 "_marker_info.txt", row->region, row->region);
    set_nine_lines(&w->lines, &w->profile->blocks, row);
    if (w->lines.failed)
        return tsm_fail_memory(err);
    tsm_owned_file file = tsm_owned_file_of(name, tsm_buf_str(&w->lines));
    if (!chosen) {
        w->stale += tsm_owned_folder_is_stale(&w->folder, &file);
        return TSM_OK;
    }
    TSM_TRY(tsm_owned_folder_add(&w->folder, &file, NULL, err));
    snprintf(name, sizeof name, "%" PRIu64 "/%s", row->region, w->table.name);
    return tsm_owned_folder_add(&w->folder, &(tsm_owned_file){w->table.text, w->table.hash, name}, &w->twin, err);
}

static tsm_status put_all(writer *w, tsm_str json_text, const tsm_marker_list *list, const tsm_map *chosen,
                          const char *prefix, tsm_error *err)
{
    char name[NAME_ROOM];
    snprintf(name, sizeof name, "%s%sinfo.json", prefix ? prefix : "", prefix ? "_" : "");
    tsm_owned_file json = tsm_owned_file_of(name, json_text);
    TSM_TRY(tsm_owned_folder_add(&w->folder, &json, NULL, err));
    for (const tsm_marker_row *row = list->items; row < list->items + list->count; row++)
        TSM_TRY(put_region(w, row, tsm_region_is_chosen(chosen, row->region), err));
    return tsm_owned_folder_commit(&w->folder, err);
}

tsm_status tsm_write_marker_files(const tsm_profile *profile, const tsm_marker_list *list, const tsm_map *chosen,
                                  const tsm_options *options, size_t *stale, tsm_error *err)
{
    writer w = {profile, .table = tsm_owned_file_of(table_name(profile), tsm_buf_str(&profile->blocks.text))};
    tsm_buf json = {0};
    add_json(&json, &profile->blocks, list);
    tsm_status status = tsm_owned_folder_open(&w.folder, options->out_dir, err);
    if (status == TSM_OK)
        status = json.failed ? tsm_fail_memory(err) : put_all(&w, tsm_buf_str(&json), list, chosen, options->name, err);
    *stale = w.stale;
    tsm_owned_folder_close(&w.folder);
    tsm_buf_free(&w.lines);
    tsm_buf_free(&json);
    return status;
}
