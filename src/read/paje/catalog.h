/* catalog.h: the types, values and containers of a file. It lasts through every reading, so that a later one knows
 * from the start what an earlier one met too late. Entries are named by their index; 0 is the root type or container.
 * Running out of memory is sticky. */
#ifndef TSM_READ_PAJE_CATALOG_H
#define TSM_READ_PAJE_CATALOG_H

#include "base/map.h"
#include "base/string_pool.h"
#include "read/paje/faults.h"
#include "read/paje/header.h"

#define TSM_PAJE_NONE UINT32_MAX

/* A record's place in the stable sort by time. */
typedef struct {
    int64_t time;
    uint64_t line;
} tsm_paje_moment;

static inline bool tsm_paje_is_before(tsm_paje_moment a, tsm_paje_moment b)
{
    return a.time < b.time || (a.time == b.time && a.line < b.line);
}

/* Names and aliases are ids of the catalog's words. Where the file gives no alias, it is the name. */
typedef struct {
    uint32_t name, alias;
    uint32_t parent, from_type, to_type;
    tsm_paje_nature nature;
    bool has_values;
    bool has_bare_values; /* An event has used a value that was not defined. */
    bool is_unsorted;     /* In so many containers that all are taken to be. */
} tsm_paje_type;

typedef struct {
    uint32_t name, type;
    bool is_defined;
} tsm_paje_value;

typedef struct {
    uint32_t name, alias;
    uint32_t type, parent, first_child, next_sibling;
    tsm_paje_moment start, end; /* The time of the end is INT64_MAX unless it or an ancestor is destroyed. */
    bool is_attached;           /* It hangs from the root. No other is ever found. */
    uint32_t type_word, parent_word;
    tsm_str extras; /* Each after ", ". */
} tsm_paje_container;

typedef struct {
    tsm_paje_moment start;
    uint32_t container;
} tsm_paje_namesake;

/* The containers that share an alias, or a name. */
typedef struct {
    TSM_VEC(tsm_paje_namesake) list;
    bool is_unsorted; /* Not in order of start. */
} tsm_paje_namesakes;

/* What one word stands for. An alias goes before a name. Each number is one more than an index, or 0. */
typedef struct {
    uint32_t type_by_alias, type_by_name;
    uint32_t containers_by_alias, containers_by_name; /* Among the catalog's namesakes. */
    bool asked_as_type, asked_as_container;
} tsm_paje_word;

typedef struct {
    uint32_t word;
    tsm_paje_moment when;
} tsm_paje_destruction;

typedef struct {
    tsm_string_pool words;
    TSM_VEC(tsm_paje_word) meanings;
    TSM_VEC(tsm_paje_type) types;
    TSM_VEC(tsm_paje_value) values;
    tsm_map value_ids; /* By type and word. */
    TSM_VEC(tsm_paje_container) containers;
    TSM_VEC(tsm_paje_namesakes) namesakes;
    tsm_map latest_created; /* By alias and time. */
    TSM_VEC(tsm_paje_destruction) destructions;
    tsm_paje_faults faults, container_faults;
    bool is_tangled; /* An entry came after something that needed it, so earlier answers may have been wrong. */
    bool failed;
} tsm_paje_catalog;

/* `catalog` must be zeroed. False when out of memory. */
bool tsm_paje_catalog_init(tsm_paje_catalog *catalog);
/* Takes a record that defines, creates or destroys. Give each only once. */
void tsm_paje_catalog_take(tsm_paje_catalog *catalog, tsm_paje_line line, tsm_paje_moment when);
/* Works out the tree of containers and their lifetimes anew, from all that was taken. */
void tsm_paje_catalog_untangle(tsm_paje_catalog *catalog);
void tsm_paje_catalog_free(tsm_paje_catalog *catalog);

/* Adds the word if it is new. */
uint32_t tsm_paje_word_id(tsm_paje_catalog *catalog, tsm_str text);
/* These two give TSM_PAJE_NONE if there is none. */
uint32_t tsm_paje_find_type(tsm_paje_catalog *catalog, uint32_t word, tsm_paje_nature nature);
/* `*is_lasting` is false if the word means another container at another moment. */
uint32_t tsm_paje_find_container(tsm_paje_catalog *catalog, uint32_t word, tsm_paje_moment when, bool *is_lasting);
/* A value that is not defined names itself. */
uint32_t tsm_paje_find_value(tsm_paje_catalog *catalog, uint32_t type, tsm_str text);
/* The same for the values of events and links, which can be too many to keep. */
tsm_str tsm_paje_value_name(tsm_paje_catalog *catalog, uint32_t type, tsm_str text);

/* Appends each extra field of a record after ", ". */
void tsm_paje_join_extras(tsm_paje_line line, tsm_buf *out);

/* The two halves of tsm_paje_catalog_take that concern containers. */
void tsm_paje_create(tsm_paje_catalog *catalog, tsm_paje_container container);
void tsm_paje_destroy(tsm_paje_catalog *catalog, tsm_paje_destruction destruction);

static inline tsm_str tsm_paje_text(const tsm_paje_catalog *catalog, uint32_t word)
{
    return tsm_string_pool_get(&catalog->words, word);
}

static inline tsm_str tsm_paje_type_name(const tsm_paje_catalog *catalog, uint32_t type)
{
    return tsm_paje_text(catalog, catalog->types.items[type].name);
}

static inline tsm_str tsm_paje_container_name(const tsm_paje_catalog *catalog, uint32_t container)
{
    return tsm_paje_text(catalog, catalog->containers.items[container].name);
}

#endif
