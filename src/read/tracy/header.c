/* header.c: the signature, the facts about the capture, the CPU topology and the crash record. */
#include "read/tracy/sections.h"

#include <stdio.h>

enum { LONGEST_PROGRAM_NAME = 1024, CRASH_RECORD_SIZE = 28 };

void tsm_tracy_read_signature(tsm_tracy_capture *c)
{
    tsm_tracy_enter(&c->in, "header");
    const uint8_t *p = tsm_tracy_take(&c->in, 8);
    if (memcmp(p, "tracy", 5) != 0) {
        tsm_tracy_fail(&c->in, &(tsm_error){TSM_UNSUPPORTED, "compressed like a Tracy capture, but not one"});
        return;
    }
    c->facts.version = TSM_TRACY_VERSION(p[5], p[6], p[7]);
    snprintf(c->facts.version_text, sizeof c->facts.version_text, "%u.%u.%u", p[5], p[6], p[7]);
}

static void read_program_name(tsm_tracy_capture *c)
{
    for (uint64_t left = tsm_tracy_uint(&c->in, 8); left > 0 && tsm_tracy_ok(&c->in);) {
        tsm_str piece = tsm_tracy_take_some(&c->in, left);
        left -= piece.size;
        piece.size = TSM_MIN(piece.size, LONGEST_PROGRAM_NAME - c->program.size);
        tsm_buf_add(&c->program, piece);
    }
    c->facts.program = tsm_buf_str(&c->program);
}

static void skip_cores(tsm_tracy_cursor *in)
{
    TSM_TRACY_EACH (in, cores) {
        tsm_tracy_skip(in, 4);
        tsm_tracy_skip_list(in, 4);
    }
}

static void skip_topology(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    TSM_TRACY_EACH (in, packages) {
        tsm_tracy_skip(in, 4);
        if (!tsm_tracy_since(c, 0, 11, 2)) {
            skip_cores(in);
            continue;
        }
        TSM_TRACY_EACH (in, dies) {
            tsm_tracy_skip(in, 4);
            skip_cores(in);
        }
    }
}

void tsm_tracy_read_facts(tsm_tracy_capture *c)
{
    tsm_tracy_cursor *in = &c->in;
    tsm_tracy_facts *facts = &c->facts;
    tsm_tracy_skip(in, tsm_tracy_since(c, 0, 12, 3) ? 0 : 8); /* Queue delay. */
    tsm_tracy_skip(in, 8 + 8);                                /* Timer resolution and tick multiplier. */
    facts->last_time = tsm_tracy_read_time(in, 0);
    uint64_t frame_offset = tsm_tracy_uint(in, 8);
    facts->pid = tsm_tracy_uint(in, 8);
    tsm_tracy_skip(in, 8 + 1 + 4 + 12); /* Sampling period; the CPU's kind, id and vendor. */
    facts->on_demand = (tsm_tracy_since(c, 0, 9, 2) ? tsm_tracy_uint(in, 1) : frame_offset) != 0;
    tsm_tracy_skip_list(in, 1); /* Capture name. */
    read_program_name(c);
    facts->unix_time = tsm_tracy_uint(in, 8);
    tsm_tracy_skip(in, 8);      /* The executable's time. */
    tsm_tracy_skip_list(in, 1); /* Host description. */
    skip_topology(c);
    tsm_tracy_skip(in, CRASH_RECORD_SIZE);
    facts->first = facts->last = facts->last_time;
}
