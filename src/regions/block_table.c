/* block_table.c: reads Nugget's two block tables and valgrind's block map. */
#include "regions/blocks.h"

#include "base/number.h"
#include "regions/small_file.h"
#include "regions/sniff.h"

#include <inttypes.h>

#define BRACKET_LEGEND "[functionID:"
#define CSV_HEADER "FunctionName,FunctionID,BasicBlockName,"

static bool parse_number(tsm_str text, uint64_t *value)
{
    int64_t number;
    if (!tsm_parse_int(text, &number) || number < 0)
        return false;
    *value = (uint64_t)number;
    return true;
}

/* Takes "digits:" off the front. */
static bool take_id(tsm_str *rest, uint64_t *id)
{
    size_t digits = 0;
    while (digits < rest->size && rest->data[digits] >= '0' && rest->data[digits] <= '9')
        digits++;
    if (digits == rest->size || rest->data[digits] != ':' || !parse_number((tsm_str){rest->data, digits}, id))
        return false;
    *rest = tsm_str_skip(*rest, digits + 1);
    return true;
}

/* Names are not escaped, so the fields after one are taken from the right. */
static bool take_last_field(tsm_str *rest, char separator, tsm_str *field)
{
    size_t at = rest->size;
    while (at > 0 && rest->data[at - 1] != separator)
        at--;
    if (at == 0)
        return false;
    *field = tsm_str_skip(*rest, at);
    rest->size = at - 1;
    return true;
}

static bool take_last_number(tsm_str *rest, char separator, uint64_t *value)
{
    tsm_str field;
    return take_last_field(rest, separator, &field) && parse_number(field, value);
}

static bool take_opening(tsm_str *rest, const char *prefix, uint64_t *id)
{
    if (!tsm_str_starts(*rest, prefix))
        return false;
    *rest = tsm_str_skip(*rest, strlen(prefix));
    return take_id(rest, id);
}

static bool opens_with_id(tsm_str text, const char *prefix)
{
    uint64_t id;
    return take_opening(&text, prefix, &id);
}

/* An item ends at the "]" that the end of the line or the next " [id:" follows. */
static bool take_item(tsm_str *rest, uint64_t *id, tsm_str *content)
{
    if (!take_opening(rest, "[", id))
        return false;
    for (size_t at = 0; at < rest->size; at++) {
        if (rest->data[at] != ']')
            continue;
        tsm_str after = tsm_str_trim(tsm_str_skip(*rest, at + 1));
        if (after.size == 0 || (rest->data[at + 1] == ' ' && opens_with_id(after, "["))) {
            *content = (tsm_str){rest->data, at};
            *rest = after;
            return true;
        }
    }
    return false;
}

static tsm_status add_block(tsm_blocks *blocks, tsm_block block, tsm_str name, tsm_error *err)
{
    if (tsm_blocks_find(blocks, block.id) != TSM_NO_BLOCK)
        return tsm_fail(err, TSM_CORRUPT, "block %" PRIu64 " is listed twice", block.id);
    if (block.size == 0 && blocks->source == TSM_NUGGET_TABLE)
        return tsm_fail(err, TSM_CORRUPT, "block %" PRIu64 " has no instructions", block.id);
    block.name = tsm_string_pool_intern(&blocks->names, name);
    return tsm_blocks_add(blocks, block, err);
}

static tsm_status read_bracket_line(tsm_blocks *blocks, tsm_str line, tsm_error *err)
{
    tsm_block block = {0};
    tsm_str name;
    if (!take_item(&line, &block.function_id, &name))
        return tsm_fail(err, TSM_CORRUPT, "expected [id:function], or the table is cut off");
    block.function = tsm_string_pool_intern(&blocks->names, name);
    while (line.size > 0) {
        if (!take_item(&line, &block.id, &name) || !take_last_number(&name, ':', &block.size))
            return tsm_fail(err, TSM_CORRUPT, "expected [id:name:size], or the table is cut off");
        TSM_TRY(add_block(blocks, block, name, err));
    }
    return TSM_OK;
}

/* Nugget leaves a name's commas bare, so a spreadsheet splits that row, and pads the others to match. */
static tsm_status read_csv_line(tsm_blocks *blocks, tsm_str line, tsm_error *err)
{
    tsm_block block = {0};
    tsm_str name;
    while (tsm_str_ends(line, ","))
        line.size--;
    if (line.size == 0)
        return TSM_OK;
    if (!take_last_number(&line, ',', &block.id) || !take_last_number(&line, ',', &block.size) ||
        !take_last_field(&line, ',', &name) || !take_last_number(&line, ',', &block.function_id))
        return tsm_fail(err, TSM_CORRUPT, "expected function,id,block,size,id, or the table is cut off");
    block.function = tsm_string_pool_intern(&blocks->names, line);
    return add_block(blocks, block, name, err);
}

static tsm_status read_map_line(tsm_blocks *blocks, tsm_str line, tsm_error *err)
{
    tsm_block block = {0};
    const char *colon = take_opening(&line, "F:", &block.id) ? memchr(line.data, ':', line.size) : NULL;
    if (!colon)
        return tsm_fail(err, TSM_CORRUPT, "expected F:id:address:function, or the map is cut off");
    tsm_str address = {line.data, (size_t)(colon - line.data)};
    block.function = tsm_string_pool_intern(&blocks->names, tsm_str_skip(line, address.size + 1));
    return add_block(blocks, block, address, err);
}

static bool is_csv_header(tsm_str line)
{
    return tsm_is_header(line, "FunctionName", "FunctionID", "BasicBlockName");
}

/* A log's "[12:30:45] started" opens as a function's line does, but is no item. */
static bool is_function_line(tsm_str line)
{
    uint64_t id;
    tsm_str name;
    return opens_with_id(line, "[") && (!memchr(line.data, ']', line.size) || take_item(&line, &id, &name));
}

tsm_table_start tsm_find_table_start(tsm_str head)
{
    tsm_str line, rest = head;
    bool is_first = true;
    for (size_t before = 0; tsm_str_split(&rest, '\n', &line) && !memchr(line.data, '\0', line.size); before++) {
        line = tsm_bare_text(line);
        tsm_str text = tsm_str_skip(head, (size_t)(line.data - head.data));
        /* Without a legend, nothing tells a log line from a damaged first line. */
        if (tsm_str_starts(line, BRACKET_LEGEND) || is_csv_header(line) || (is_first && is_function_line(line)))
            return (tsm_table_start){TSM_NUGGET_TABLE, before, text};
        if (opens_with_id(line, "F:"))
            return (tsm_table_start){TSM_VALGRIND_MAP, before, text};
        is_first &= line.size == 0;
    }
    return (tsm_table_start){TSM_NO_TABLE, 0, head};
}

static tsm_status read_line(tsm_blocks *blocks, tsm_str line, bool is_csv, tsm_error *err)
{
    if (line.size == 0 || tsm_str_starts(line, BRACKET_LEGEND) || tsm_str_starts(line, CSV_HEADER))
        return TSM_OK;
    if (is_csv_header(line))
        return tsm_fail(err, TSM_CORRUPT, "expected " TSM_PLAIN_CSV);
    TSM_TRY(blocks->source == TSM_VALGRIND_MAP ? read_map_line(blocks, line, err)
            : is_csv                           ? read_csv_line(blocks, line, err)
                                               : read_bracket_line(blocks, line, err));
    return blocks->names.failed ? tsm_fail_memory(err) : TSM_OK;
}

static tsm_status read_lines(tsm_blocks *blocks, tsm_error *err)
{
    tsm_table_start start = tsm_find_table_start(tsm_buf_str(&blocks->text));
    blocks->source = start.source;
    blocks->text.size = start.text.size;
    tsm_str line, rest = {memmove(blocks->text.data, start.text.data, start.text.size), start.text.size};
    bool is_csv = is_csv_header(rest);
    for (size_t number = start.log_lines + 1; tsm_str_split(&rest, '\n', &line); number++) {
        if (read_line(blocks, tsm_bare_text(line), is_csv, err) != TSM_OK) {
            tsm_error_wrap(err, "line %zu", number);
            return err->status;
        }
    }
    return TSM_OK;
}

static bool is_table(tsm_str head)
{
    return tsm_find_table_start(head).source != TSM_NO_TABLE;
}

tsm_status tsm_blocks_read(tsm_blocks *blocks, const char *path, tsm_error *err)
{
    tsm_status status = tsm_read_small_file(path, is_table, "a block table of Nugget's or a block map of valgrind's",
                                            &blocks->text, err);
    if (status == TSM_OK)
        status = read_lines(blocks, err);
    if (blocks->source != TSM_NUGGET_TABLE)
        tsm_buf_free(&blocks->text);
    if (status != TSM_OK)
        tsm_error_wrap(err, "%s", path);
    return status;
}
