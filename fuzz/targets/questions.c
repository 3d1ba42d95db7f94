/* The analyses and writers, under the options that the other targets leave out. */
#include "support/target.h"

static const char *const commands[] = {
    "stats --format csv --by kind,site,track,rank,file --budget 5us --truncated-mean 90 {} {data}/trace.json",
    "stats --format json --self --within Step --from 2us --rename [0-9]+=N --sort name:desc --top 3 {}",
    "overview --align clock --to 1ms {} {data}/trace.json",
    "tree --format csv --frames 1: --exclude mm --top 6 {} {data}/trace.json",
    "spans --links --sort start {}",
    "spans --format markdown --short-names --track main --top 4 {}",
    "gpu --format csv --by stream,step {}",
    "markers --format csv --kind api,host --scope process {}",
    "ranks --format csv --by step {} {data}/trace.json",
    "ranks --format csv --by collective {} {data}/rank.json",
    "diff --format csv {} {data}/trace.json --vs {data}/rank.json {data}/trace.json",
    "diff --metric gpu --per step {} {data}/trace.json",
    "report {} {data}/rank.json -o {out}/report.html",
    "convert {} {data}/trace.json --from 3us --rename nccl= -o {out}/merged.pftrace",
    "convert {} --metric gpu -o {out}/stacks.folded",
    NULL,
};

const tsm_fuzz_target tsm_target = {.commands = commands, .reader = "chrome"};
