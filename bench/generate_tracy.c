/* A capture of version 0.11.1, which every later Tracy reads, stored as tracy-capture does: four zstd streams. */
#include "generate.h"

#include <err.h>
#include <stdio.h>
#include <zstd.h>

enum { BLOCK_SIZE = 65536, STREAMS = 4, THREADS = 8, DEPTH = 5, SITES_A_LEVEL = 40, SITES = DEPTH * SITES_A_LEVEL };
enum { FIRST_THREAD_ID = 7001, FILE_STRING = SITES };

typedef struct {
    ZSTD_CCtx *streams[STREAMS];
    size_t blocks, used;
    char block[BLOCK_SIZE];
} container;

/* The tables that count the zones come before them, so the zones are walked twice, first with no `out`. */
typedef struct {
    container *out;
    tally *rows;
    uint64_t seed;
    int64_t zones, parents, clock, last_time;
    int64_t roots_of[THREADS], zones_of[THREADS];
} walk;

static void flush_block(container *c)
{
    static char packed[ZSTD_COMPRESSBOUND(BLOCK_SIZE)];
    ZSTD_inBuffer in = {c->block, c->used, 0};
    ZSTD_outBuffer out = {packed, sizeof packed, 0};
    if (ZSTD_compressStream2(c->streams[c->blocks++ % STREAMS], &out, &in, ZSTD_e_flush) != 0)
        errx(1, "cannot compress a block");
    write_out(&(uint32_t){(uint32_t)out.pos}, sizeof(uint32_t));
    write_out(packed, out.pos);
    c->used = 0;
}

static inline void put_bytes(container *c, const void *bytes, size_t size)
{
    for (size_t i = 0; c && i < size; i++) {
        c->block[c->used++] = ((const char *)bytes)[i];
        if (c->used == BLOCK_SIZE)
            flush_block(c);
    }
}

static inline void put(container *c, int64_t value, size_t size)
{
    put_bytes(c, &value, size);
}

/* Empty lists, and fields that nothing here uses. */
static void put_zeros(container *c, size_t size)
{
    while (size-- > 0)
        put(c, 0, 1);
}

static void put_text(container *c, const char *text)
{
    put(c, (int64_t)strlen(text), 8);
    put_bytes(c, text, strlen(text));
}

static void advance_clock(walk *w, uint32_t least)
{
    int64_t step = random_duration(&w->seed, least);
    put(w->out, step, 8);
    w->clock += step;
}

/* As in a real program, each site has its own few callees. */
static void put_zone(walk *w, uint32_t depth, uint32_t place)
{
    uint32_t site = depth * SITES_A_LEVEL + place % SITES_A_LEVEL;
    uint32_t children = depth + 1 < DEPTH ? site % 4 + (random_below(&w->seed, 8) == 0) : 0;
    put(w->out, site + 1, 2);
    advance_clock(w, 12);
    int64_t start = w->clock;
    put(w->out, 0, 4);
    put(w->out, children, 4);
    for (uint32_t i = 0; i < children; i++)
        put_zone(w, depth + 1, 3 * place + i);
    advance_clock(w, children ? 12 : 30 + 4 * place % 200);
    count_span(&w->rows[site], w->clock - start);
    w->zones++;
    w->parents += children > 0;
}

static void put_thread(walk *w, const walk *counted, int thread, int64_t until_zones)
{
    put(w->out, FIRST_THREAD_ID + thread, 8);
    put(w->out, counted->zones_of[thread], 8);
    put_zeros(w->out, 8 + 1 + 4); /* Kernel samples, fiber, group. */
    put(w->out, counted->roots_of[thread], 4);
    int64_t before = w->zones;
    for (w->clock = 0; w->zones < until_zones; w->roots_of[thread]++)
        put_zone(w, 0, random_below(&w->seed, SITES_A_LEVEL));
    put_zeros(w->out, 3 * 8); /* Messages and two lists of samples. */
    w->zones_of[thread] = w->zones - before;
    w->last_time = TSM_MAX(w->last_time, w->clock);
}

static void put_threads(walk *w, const walk *counted, int64_t zones)
{
    put(w->out, counted->zones, 8);
    put(w->out, counted->parents, 8);
    put(w->out, THREADS, 8);
    for (int thread = 0; thread < THREADS; thread++)
        put_thread(w, counted, thread, zones * (thread + 1) / THREADS);
}

static void put_header(container *c, int64_t last_time)
{
    put_bytes(c, "tracy\0\13\1", 8);
    put(c, 10, 8); /* Queue delay. */
    put(c, 1, 8);  /* Timer resolution. */
    put_bytes(c, &(double){1}, 8);
    put(c, last_time, 8);
    put(c, 0, 8); /* Frame offset. */
    put(c, FIRST_THREAD_ID, 8);
    put_zeros(c, 8 + 1 + 4 + 12 + 1); /* Sampling period, CPU, on-demand. */
    put_text(c, "generated");
    put_text(c, "generated");
    put_zeros(c, 3 * 8 + 8 + 28); /* Two dates, host, topology, crash. */

    put(c, 1, 8); /* The main frame set: continuous, with only its two start-up entries. */
    put(c, 0, 8);
    put(c, 1, 1);
    put(c, 2, 8);
    for (int frame = 0; frame < 2; frame++) {
        put(c, frame, 8);
        put(c, -1, 4);
    }
}

/* A string's handle and key, and a site's key and id, are all its position plus one. */
static void put_strings(container *c, const tally *rows)
{
    put(c, SITES + 1, 8);
    for (int i = 0; i <= SITES; i++) {
        put(c, i + 1, 8);
        put_text(c, i == FILE_STRING ? "src/engine/world.cpp" : rows[i].name);
    }
    put(c, SITES + 1, 8);
    for (int i = 0; i <= SITES; i++) {
        put(c, i + 1, 8);
        put(c, i + 1, 8);
    }
}

static void put_thread_tables(container *c)
{
    put_zeros(c, 2 * 8); /* Thread names, ours and others'. */
    put(c, THREADS + 1, 8);
    for (int i = 0; i <= THREADS; i++)
        put(c, i ? FIRST_THREAD_ID + i - 1 : 0, 8);
    put(c, 1, 8);
    put(c, 0, 8);
}

static void put_string_key(container *c, int position)
{
    put(c, position + 1, 8);
    put(c, 2, 1);
}

static void put_sites(container *c, const tally *rows)
{
    put(c, SITES, 8);
    for (int i = 0; i < SITES; i++) {
        put(c, i + 1, 8);
        put_zeros(c, 9); /* No name: the function is the label. */
        put_string_key(c, i);
        put_string_key(c, FILE_STRING);
        put(c, 10 + 7 * i, 4);
        put(c, 0, 4);
    }
    put(c, SITES + 1, 8);
    for (int i = 0; i <= SITES; i++)
        put(c, i, 8);
    put(c, 0, 8); /* Run-time sites. */
    put(c, SITES, 8);
    for (int i = 0; i < SITES; i++) {
        put(c, i + 1, 2);
        put(c, rows[i].count, 8);
    }
    put_zeros(c, 3 * 8); /* GPU zone counts, locks, messages. */
    put(c, 1, 8);        /* Zone extras: only the placeholder. */
    put_zeros(c, 12);
}

static void put_empty_tail(container *c)
{
    put_zeros(c, 3 * 8 + 8); /* GPU contexts, plots. */
    put(c, 1, 8);            /* The default memory pool. */
    put_zeros(c, 8 + 8 * 8);
    put_zeros(c, 3 * 8 + 4 + 8);           /* Call stacks, their frames, notes, images. */
    put_zeros(c, 2 * 8 + 256 * 8 + 2 * 8); /* Scheduling. */
    put_zeros(c, 3 * 8 + 4 * 8);           /* Symbols, code, hardware samples, sources. */
}

void generate_tracy(int64_t spans, answer *right)
{
    static container c;
    static answer again;
    for (int i = 0; i < SITES; i++)
        snprintf(right->rows[i].name, LONGEST_NAME, "Layer%d::Update%d", i / SITES_A_LEVEL, i % SITES_A_LEVEL);
    for (int i = 0; i < STREAMS; i++)
        if (!(c.streams[i] = ZSTD_createCCtx()))
            errx(1, "out of memory");
    walk counted = {.rows = right->rows, .seed = 1}, written = {.out = &c, .rows = again.rows, .seed = 1};
    put_threads(&counted, &counted, spans);

    write_out((uint8_t[]){'t', 'r', 0xFD, 'P', 1, STREAMS}, 6);
    put_header(&c, counted.last_time);
    put_strings(&c, right->rows);
    put_thread_tables(&c);
    put_sites(&c, right->rows);
    put_threads(&written, &counted, spans);
    put_empty_tail(&c);
    if (c.used > 0)
        flush_block(&c);
    for (int i = 0; i < STREAMS; i++)
        ZSTD_freeCCtx(c.streams[i]);
}
