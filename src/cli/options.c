/* options.c: the options that commands share. The library checks their values. */
#include "cli/command.h"

static const tsm_option choosing[] = {
    {"--filter", "TEXT", "Only names that contain TEXT, in any letter case", TSM_SETS(options.filter)},
    {"--regex", "RE", "Only names that match RE", TSM_SETS(options.regex)},
    {"--exclude", "RE", "No names that match RE", TSM_SETS(options.exclude)},
    {"--kind", "A,B", "Only these of host, marker, api, kernel, copy, device, state, frame, async and instant",
     TSM_SETS(options.kind), .choices = "host|marker|api|kernel|copy|device|state|frame|async|instant"},
    {"--track", "TEXT", "Only threads and queues whose name contains TEXT", TSM_SETS(options.track)},
    {"--from", "T", "Start of the window, such as 1.5s or 200ms", TSM_SETS(options.from)},
    {"--to", "T", "End of the window", TSM_SETS(options.to)},
    {"--frames", "A:B", "A window given in frames or profiler steps, both included", TSM_SETS(options.frames)},
    {"--within", "RE", "Only what happens during spans that match RE, and the device work launched then",
     TSM_SETS(options.within)},
    {"--rename", "RE=TEXT", "Fold names together; may be repeated", TSM_SETS(options.renames)},
    {0},
};

static const tsm_option naming[] = {
    {"--short-names", NULL, "Drop C++ template arguments and signatures, so that instantiations share a row",
     TSM_SETS(options.short_names)},
    {"--demangle", NULL, "Demangle C++ names in CSV and JSON too", TSM_SETS(options.demangle)},
    {"--mangled", NULL, "Keep C++ names as recorded in tables and Markdown too", TSM_SETS(mangled)},
    {0},
};

static const tsm_option table[] = {
    {"--format", "FORMAT", "table (the default), csv, json or markdown", TSM_SETS(write.format),
     .choices = "table|csv|json|markdown"},
    {"--output", "FILE", "Write to FILE, whole or not at all; its suffix picks the format", TSM_SETS(options.output),
     .letter = 'o'},
    {"--sort", "COLUMN", "Order the rows by this column; add :asc or :desc to choose the direction",
     TSM_SETS(options.sort)},
    {"--top", "N", "Only the first N rows; 0 for all, even on a terminal", TSM_SETS(top)},
    {"--raw-text", NULL, "CSV: put no ' before text that a spreadsheet would run", TSM_SETS(write.raw_text)},
    {0},
};

#define THREADS_OPTION \
    { \
        "--threads", "N", "Use N threads; the default is the CPUs available", TSM_SETS(threads), .letter = 'j' \
    }

static const tsm_option reading[] = {
    {"--align", "start|clock", "For several files: a zero each, or their shared wall clock", TSM_SETS(options.align)},
    {"--time-unit", "UNIT", "s, ms, us or ns, for a format that states none", TSM_SETS(options.time_unit),
     .choices = "s|ms|us|ns"},
    {"--strict", NULL, "Fail if any record is lost or skipped", TSM_SETS(options.strict)},
    THREADS_OPTION,
    {0},
};

static const tsm_option profile[] = {
    {"--blocks", "TABLE", "Nugget's block table or valgrind's block map; the default is the one beside the profile",
     TSM_SETS(options.blocks)},
    {"--strict", NULL, "Fail if the profile may be cut off", TSM_SETS(options.strict)},
    THREADS_OPTION,
    {0},
};

static const tsm_option general[] = {
    {"--quiet", NULL, "No progress, warnings or notes on standard error", TSM_SETS(quiet), .letter = 'q'},
    {"--help", NULL, "Show this help", TSM_SETS(help), .letter = 'h'},
    {"--version", NULL, "Show the version", TSM_SETS(version), .letter = 'V'},
    {0},
};

const tsm_option_group tsm_choosing_options = {"Choosing spans", choosing};
const tsm_option_group tsm_naming_options = {"C++ names", naming};
const tsm_option_group tsm_table_options = {"Output", table};
const tsm_option_group tsm_reading_options = {"Reading", reading};
const tsm_option_group tsm_profile_options = {"Reading", profile};
const tsm_option_group tsm_general_options = {"General", general};
