#include "regions/select/rows.h"

#include "base/number.h"
#include "regions/select/functions.h"
#include "regions/select/strip.h"

#include <math.h>

void tsm_phases_add_columns(const tsm_phase_view *view, tsm_table *table)
{
    const tsm_column before[] = {{"region", TSM_COLUMN_INT, 0},
                                 {"cluster", TSM_COLUMN_INT, 0},
                                 {"mark", TSM_COLUMN_TEXT, TSM_SHOW_NEVER},
                                 {"weight", TSM_COLUMN_REAL, 0},
                                 {"share_pct", TSM_COLUMN_PERCENT, view->fitted ? TSM_SHOW_IF_ROOM : TSM_SHOW_NEVER},
                                 {"regions", TSM_COLUMN_INT, TSM_SHOW_IF_ROOM},
                                 {"start_instruction", TSM_COLUMN_INT, 0}};
    static const tsm_column warmup[] = {{"warmup_instructions", TSM_COLUMN_INT, 0},
                                        {"checkpoint_instruction", TSM_COLUMN_INT, TSM_SHOW_NEVER}};
    static const tsm_column after[] = {{"instructions", TSM_COLUMN_INT, TSM_SHOW_NEVER},
                                       {"cluster_instructions", TSM_COLUMN_INT, TSM_SHOW_NEVER},
                                       {"distance", TSM_COLUMN_REAL, TSM_SHOW_NEVER},
                                       {"mix_error", TSM_COLUMN_REAL, TSM_SHOW_NEVER},
                                       {"cover_distance", TSM_COLUMN_REAL, TSM_SHOW_NEVER}};
    tsm_table_add_columns(table, before, TSM_COUNT(before));
    tsm_table_add_columns(table, warmup, view->has_warmup ? TSM_COUNT(warmup) : 0);
    tsm_table_add_columns(table, after, TSM_COUNT(after));
    tsm_main_functions_add_columns(table);
}

/* Later digits would show only the rounding of the shares. */
static void put_distance(tsm_table *table, double distance)
{
    tsm_table_put_real(table, round(distance * 1e6) / 1e6);
}

static void put_figures(const tsm_phases *phases, size_t cluster, const tsm_matrix *matrix, const tsm_phase_view *view,
                        tsm_table *table)
{
    const tsm_phase *phase = &phases->items[cluster];
    const tsm_matrix_row *row = &matrix->rows.items[phase->row];
    char mark = tsm_cluster_mark(cluster);
    tsm_table_put_int(table, (int64_t)row->region);
    tsm_table_put_int(table, (int64_t)cluster);
    tsm_table_put_text(table, (tsm_str){&mark, 1});
    tsm_table_put_real(table, phase->weight);
    tsm_table_put_share(table, (double)phase->instructions, (double)matrix->instructions);
    tsm_table_put_int(table, (int64_t)phase->members);
    tsm_table_put_int(table, (int64_t)row->start);
    if (view->has_warmup) {
        uint64_t warmup = TSM_MIN(view->warmup, row->start);
        tsm_table_put_int(table, (int64_t)warmup);
        tsm_table_put_int(table, (int64_t)(row->start - warmup));
    }
    tsm_table_put_int(table, (int64_t)row->instructions);
    tsm_table_put_int(table, (int64_t)phase->instructions);
    put_distance(table, phase->spread);
    put_distance(table, phases->mix_error);
    put_distance(table, phases->cover_distance);
}

static void add_notes(const tsm_phases *phases, const tsm_matrix *matrix, const tsm_phase_view *view, tsm_table *table)
{
    char mix[TSM_NUMBER_ROOM + 1], cover[TSM_NUMBER_ROOM + 1];
    *tsm_print_fixed(mix, phases->mix_error, 4) = '\0';
    *tsm_print_fixed(cover, phases->cover_distance, 4) = '\0';
    if (view->has_strip) {
        tsm_strip strip = tsm_draw_strip(matrix, phases);
        tsm_table_add_note(table, "Phases %s", strip.marks);
        tsm_table_add_note(table, "Chosen %s", strip.chosen);
    }
    tsm_table_add_note(table, "%zu of %zu region%s: mix error %s%s, cover distance %s.", phases->count,
                       matrix->rows.count, matrix->rows.count == 1 ? "" : "s", mix,
                       view->fitted ? " with fitted weights" : "", cover);
    tsm_table_add_note(table, "Both run from 0 (perfect) to 2 and compare basic blocks; neither is a CPI error.");
    table->notes_repeat_rows = true;
}

void tsm_phases_add_rows(const tsm_phases *phases, const tsm_matrix *matrix, const tsm_blocks *blocks,
                         const tsm_phase_view *view, tsm_table *table)
{
    for (size_t cluster = 0; cluster < phases->count; cluster++) {
        put_figures(phases, cluster, matrix, view, table);
        tsm_main_functions_put(table, matrix, phases->items[cluster].row, blocks);
    }
    add_notes(phases, matrix, view, table);
    /* The first ten marks are the clusters' own numbers. */
    size_t mark;
    if (phases->count > 10 && tsm_table_find_column(table, "mark", &mark))
        table->columns.items[mark].show = 0;
}
