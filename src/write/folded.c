#include "write/folded.h"

#include "write/text.h"

enum { DRAIN_SIZE = 256 * 1024 };

/* Each line repeats its whole path, so the file grows with the square of the depth. */
#define MOST_BYTES ((size_t)1 << 30)

static size_t column(const tsm_table *tree, const char *name)
{
    size_t found = 0;
    tsm_table_find_column(tree, name, &found);
    return found;
}

/* The format has no escapes, so a semicolon in a name becomes a colon. */
static void add_frame(tsm_buf *path, tsm_str name)
{
    size_t start = path->size;
    tsm_add_visible(path, name.size > 0 ? name : TSM_STR("(unnamed)"));
    for (size_t i = start; i < path->size; i++)
        path->data[i] = path->data[i] == ';' ? ':' : path->data[i];
}

/* Each row's own weight. A row comes before its children, so the latest row of each depth is the parent. */
static bool weigh(const tsm_table *tree, bool device_time, int64_t *weights)
{
    size_t depth_column = column(tree, "depth"), weight_column = column(tree, device_time ? "gpu_ns" : "self_ns");
    size_t *parents = calloc(tsm_table_row_count(tree) + 1, sizeof *parents);
    for (size_t row = 0; parents && row < tsm_table_row_count(tree); row++) {
        size_t depth = (size_t)tsm_table_int(tree, row, depth_column);
        parents[depth] = row;
        weights[row] = tsm_table_int(tree, row, weight_column);
        if (device_time && depth > 0)
            weights[parents[depth - 1]] -= weights[row];
    }
    bool done = parents != NULL;
    free(parents);
    return done;
}

static tsm_status check_size(const tsm_table *tree, const int64_t *weights, size_t *path_ends, tsm_error *err)
{
    size_t depth_column = column(tree, "depth"), name_column = column(tree, "name"), bytes = 0;
    for (size_t row = 0; row < tsm_table_row_count(tree); row++) {
        size_t depth = (size_t)tsm_table_int(tree, row, depth_column);
        path_ends[depth + 1] = path_ends[depth] + (depth > 0) + tsm_table_row(tree, row)[name_column].size;
        bytes += weights[row] > 0 ? path_ends[depth + 1] : 0;
        if (bytes > MOST_BYTES)
            return tsm_fail(err, TSM_LIMIT,
                            "the folded stacks would take over 1 GiB; choose fewer with --exclude or a window");
    }
    return TSM_OK;
}

static tsm_status write_lines(const tsm_table *tree, const int64_t *weights, size_t *path_ends, tsm_packer *packer,
                              tsm_error *err)
{
    size_t depth_column = column(tree, "depth"), name_column = column(tree, "name");
    tsm_buf path = {0}, lines = {0};
    tsm_status status = TSM_OK;
    for (size_t row = 0; status == TSM_OK && !path.failed && row < tsm_table_row_count(tree); row++) {
        size_t depth = (size_t)tsm_table_int(tree, row, depth_column);
        path.size = path_ends[depth];
        tsm_buf_add_text(&path, depth > 0 ? ";" : "");
        add_frame(&path, tsm_cell_text(&tsm_table_row(tree, row)[name_column]));
        path_ends[depth + 1] = path.size;
        if (weights[row] > 0) {
            tsm_buf_add(&lines, tsm_buf_str(&path));
            tsm_buf_add_char(&lines, ' ');
            tsm_buf_add_int(&lines, weights[row]);
            tsm_buf_add_char(&lines, '\n');
        }
        if (lines.size >= DRAIN_SIZE)
            status = tsm_packer_drain(packer, &lines, err);
    }
    lines.failed |= path.failed;
    if (status == TSM_OK)
        status = tsm_packer_drain(packer, &lines, err);
    tsm_buf_free(&path);
    tsm_buf_free(&lines);
    return status;
}

tsm_status tsm_write_folded(const tsm_table *tree, bool device_time, tsm_packer *packer, tsm_error *err)
{
    int64_t *weights = calloc(tsm_table_row_count(tree) + 1, sizeof *weights);
    size_t *path_ends = calloc(tsm_table_row_count(tree) + 1, sizeof *path_ends);
    tsm_status status = weights && path_ends && weigh(tree, device_time, weights)
                            ? check_size(tree, weights, path_ends, err)
                            : tsm_fail_memory(err);
    if (status == TSM_OK)
        status = write_lines(tree, weights, path_ends, packer, err);
    free(weights);
    free(path_ends);
    return status;
}
