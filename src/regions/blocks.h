/* blocks.h: what is known of a program's basic blocks. Zeroed is empty.
 * Files name a block by an id, which can be any number. Everything else uses its index here, which is dense. */
#ifndef TSM_REGIONS_BLOCKS_H
#define TSM_REGIONS_BLOCKS_H

#include "base/buf.h"
#include "base/map.h"
#include "base/string_pool.h"

#define TSM_NO_BLOCK UINT32_MAX

enum { TSM_MOST_BLOCKS = 5000000 };

typedef struct {
    uint64_t id, function_id;
    uint64_t size;           /* In instructions. Only Nugget's tables give it; otherwise 0. */
    uint32_t function, name; /* In `names`, and often empty. A block map's name for a block is its address. */
} tsm_block;

typedef enum { TSM_NO_TABLE, TSM_NUGGET_TABLE, TSM_VALGRIND_MAP } tsm_block_source;

typedef struct {
    TSM_VEC(tsm_block) list;
    tsm_string_pool names;
    tsm_block_source source;
    tsm_buf text;                /* A Nugget table from its first line on, since its passes want a copy. */
    TSM_VEC(uint32_t) small_ids; /* By id: one more than the index, or 0. */
    tsm_map large_ids;
} tsm_blocks;

/* The block's index, or TSM_NO_BLOCK. */
static inline uint32_t tsm_blocks_find(const tsm_blocks *blocks, uint64_t id)
{
    if (TSM_LIKELY(id < blocks->small_ids.count))
        return blocks->small_ids.items[id] - 1;
    return (uint32_t)tsm_map_get(&blocks->large_ids, id, 0);
}

typedef struct {
    tsm_block_source source;
    size_t log_lines; /* Before the table. */
    tsm_str text;     /* From its first line on. */
} tsm_table_start;

/* Appends a block whose id is new. */
TSM_MUST_USE tsm_status tsm_blocks_add(tsm_blocks *blocks, tsm_block block, tsm_error *err);
/* Which kind of table these first bytes hold, and where. */
tsm_table_start tsm_find_table_start(tsm_str head);
/* Fills an empty `blocks` from either of Nugget's tables or from valgrind's map. Errors name the file and the line. */
TSM_MUST_USE tsm_status tsm_blocks_read(tsm_blocks *blocks, const char *path, tsm_error *err);
void tsm_blocks_free(tsm_blocks *blocks);

#endif
