/* arrow.c: copies a table into Arrow's columns. A consumer may move a child out of its parent and keep it longer, so
 * each schema and array owns its own memory. */
#include "base/utf8.h"
#include "model/table.h"

#include <tracesum/arrow.h>

#include <errno.h>

/* A column's nulls, its values or offsets, and its text. */
enum { VALIDITY, VALUES, TEXT, MOST_BUFFERS };

typedef struct {
    tsm_table *headings;
    struct ArrowArray batch;
} stream_state;

static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t i = 0; i < schema->n_children; i++) {
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
        free(schema->children[i]);
    }
    free(schema->children);
    free(schema->private_data);
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array)
{
    for (int64_t i = 0; i < array->n_children; i++) {
        if (array->children[i]->release)
            array->children[i]->release(array->children[i]);
        free(array->children[i]);
    }
    for (int64_t i = 0; array->buffers && i < array->n_buffers; i++)
        free((void *)array->buffers[i]);
    free(array->children);
    free(array->buffers);
    array->release = NULL;
}

static bool describe_column(const tsm_column *column, struct ArrowSchema *out)
{
    bool is_integer = column->type == TSM_COLUMN_INT || column->type == TSM_COLUMN_NS;
    const char *number = is_integer ? "l" : "g";
    char *name = strdup(column->name);
    *out = (struct ArrowSchema){.format = column->type == TSM_COLUMN_TEXT ? "U" : number,
                                .name = name,
                                .flags = ARROW_FLAG_NULLABLE,
                                .release = release_schema,
                                .private_data = name};
    return name != NULL;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out)
{
    const tsm_table *headings = ((stream_state *)stream->private_data)->headings;
    struct ArrowSchema **children = calloc(headings->columns.count + 1, sizeof *children);
    size_t made = 0;
    bool ok = children != NULL;
    while (ok && made < headings->columns.count && (ok = (children[made] = malloc(sizeof **children)) != NULL)) {
        ok = describe_column(&headings->columns.items[made], children[made]);
        made++;
    }
    *out = (struct ArrowSchema){
        .format = "+s", .name = "", .n_children = (int64_t)made, .children = children, .release = release_schema};
    if (!ok)
        out->release(out);
    return ok ? 0 : ENOMEM;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out)
{
    stream_state *state = stream->private_data;
    *out = state->batch;
    state->batch.release = NULL; /* Which is also how the next call says that the stream has ended. */
    return 0;
}

static const char *get_last_error(struct ArrowArrayStream *stream)
{
    (void)stream;
    return "out of memory";
}

static void release_stream(struct ArrowArrayStream *stream)
{
    stream_state *state = stream->private_data;
    if (state->batch.release)
        state->batch.release(&state->batch);
    tsm_table_free(state->headings);
    free(state);
    stream->release = NULL;
}

static bool start_array(const tsm_table *table, int64_t buffers, struct ArrowArray *out)
{
    *out = (struct ArrowArray){.length = (int64_t)tsm_table_row_count(table),
                               .n_buffers = buffers,
                               .buffers = calloc(MOST_BUFFERS, sizeof *out->buffers),
                               .release = release_array};
    return out->buffers != NULL;
}

static bool copy_column(const tsm_table *table, size_t column, struct ArrowArray *out)
{
    bool is_text = table->columns.items[column].type == TSM_COLUMN_TEXT;
    if (!start_array(table, is_text ? MOST_BUFFERS : TEXT, out))
        return false;
    size_t rows = (size_t)out->length;
    uint8_t *validity = calloc(rows / 8 + 1, 1);
    int64_t *values = calloc(rows + 1, sizeof *values);
    out->buffers[VALIDITY] = validity;
    out->buffers[VALUES] = values;
    tsm_buf text = {0};
    if (!validity || !values || (is_text && !tsm_buf_room(&text, 1)))
        return false;
    for (size_t row = 0; row < rows; row++) {
        const tsm_cell *cell = &tsm_table_row(table, row)[column];
        validity[row / 8] |= (uint8_t)(!cell->empty << row % 8);
        out->null_count += cell->empty;
        if (is_text) {
            tsm_add_valid_utf8(&text, tsm_cell_text(cell));
            values[row + 1] = (int64_t)text.size;
        } else if (!cell->empty) {
            values[row] = cell->integer; /* Or a real's bits. */
        }
    }
    out->buffers[TEXT] = text.data;
    return !text.failed;
}

static bool copy_rows(const tsm_table *table, struct ArrowArray *out)
{
    bool ok = start_array(table, 1, out) && (out->children = calloc(table->columns.count + 1, sizeof *out->children));
    for (size_t i = 0; ok && i < table->columns.count; i++)
        ok = (out->children[i] = malloc(sizeof **out->children)) &&
             copy_column(table, i, out->children[out->n_children++]);
    return ok;
}

static tsm_status copy_headings(const tsm_table *table, tsm_table **out, tsm_error *err)
{
    TSM_TRY(tsm_table_new(out, err));
    tsm_buf name = {0};
    for (size_t i = 0; i < table->columns.count; i++, name.size = 0) {
        tsm_add_valid_utf8(&name, tsm_str_of(table->columns.items[i].name));
        tsm_table_add_column(*out, tsm_buf_text(&name), table->columns.items[i].type, 0);
    }
    bool failed = name.failed || (*out)->failed;
    tsm_buf_free(&name);
    return failed ? tsm_fail_memory(err) : TSM_OK;
}

tsm_status tsm_table_to_arrow(const tsm_table *table, struct ArrowArrayStream *out, tsm_error *err)
{
    stream_state *state = calloc(1, sizeof *state);
    if (!state)
        return tsm_fail_memory(err);
    struct ArrowArrayStream stream = {get_schema, get_next, get_last_error, release_stream, state};
    if (copy_headings(table, &state->headings, err) != TSM_OK || !copy_rows(table, &state->batch)) {
        release_stream(&stream);
        return tsm_fail_memory(err);
    }
    *out = stream;
    return TSM_OK;
}
