#include "cli/compat/pjdump/arguments.h"

#include "base/macros.h"
#include "base/number.h"

#include <getopt.h>
#include <unistd.h>

const char tsm_dump_help[] =
    "Usage: tracesum pjdump [OPTION...] [FILE]\n"
    "\n"
    "Stands in for pj_dump: one line for each container, state, event, step of a variable and\n"
    "link of a Paje trace. The file need not be sorted. With no FILE it reads standard input.\n"
    "\n"
    "Options:\n"
    "  -l, --float-precision N  Print N decimals (default 6)\n"
    "  -u, --user-defined       Append each record's extra fields\n"
    "  -s, --start TIME         Leave out what ends before TIME, in the file's unit\n"
    "  -e, --end TIME           Leave out what begins after TIME\n"
    "  -a, --stop-at TIME       Read the trace as if it ended at TIME\n"
    "  -h, --header             Print the names of the columns first\n"
    "  -c, --container          Print only the tree of containers\n"
    "  -q, --quiet              Read the trace, and print only warnings\n"
    "  -n, -z, -o, -f           Accepted, and not needed\n"
    "  -v, --version            Print the version\n"
    "      --help               Print this help\n"
    "\n"
    "Example:\n"
    "  tracesum pjdump -u -l 9 paje.trace > paje.csv\n";

enum { HELP = 256, NOT_OFFERED };

static const struct option long_options[] = {
    {"float-precision", required_argument, NULL, 'l'},
    {"user-defined", no_argument, NULL, 'u'},
    {"start", required_argument, NULL, 's'},
    {"end", required_argument, NULL, 'e'},
    {"stop-at", required_argument, NULL, 'a'},
    {"header", no_argument, NULL, 'h'},
    {"container", no_argument, NULL, 'c'},
    {"quiet", no_argument, NULL, 'q'},
    {"no-strict", no_argument, NULL, 'n'},
    {"ignore-incomplete-links", no_argument, NULL, 'z'},
    {"out-of-core", no_argument, NULL, 'o'},
    {"flex", no_argument, NULL, 'f'},
    {"version", no_argument, NULL, 'v'},
    {"help", no_argument, NULL, HELP},
    {"usage", no_argument, NULL, HELP},
    {"dot", no_argument, NULL, NOT_OFFERED},
    {"no-imbrication", no_argument, NULL, NOT_OFFERED},
    {"time", no_argument, NULL, NOT_OFFERED},
    {"probabilistic", optional_argument, NULL, NOT_OFFERED},
    {"type-hierarchy", optional_argument, NULL, NOT_OFFERED},
    {"entity-hierarchy", optional_argument, NULL, NOT_OFFERED},
    {0},
};

static tsm_status take_time(int letter, const char **time, tsm_error *err)
{
    int64_t whole;
    *time = optarg;
    if (!tsm_parse_scaled(tsm_str_of(optarg), 0, &whole))
        return tsm_fail(err, TSM_USAGE, "-%c takes a time as a bare number in the file's unit, not '%s'", letter,
                        optarg);
    return TSM_OK;
}

static tsm_status take_decimals(int *decimals, tsm_error *err)
{
    int64_t number;
    if (!tsm_parse_int(tsm_str_of(optarg), &number) || number < 0 || number > TSM_MOST_DECIMALS)
        return tsm_fail(err, TSM_USAGE, "-l takes a number from 0 to %d, not '%s'", TSM_MOST_DECIMALS, optarg);
    *decimals = (int)number;
    return TSM_OK;
}

static tsm_status refuse(int found, const char *word, tsm_error *err)
{
    if (found == ':')
        return tsm_fail(err, TSM_USAGE, "%s needs a value", word);
    bool is_letter = found == '?' && optopt > 0 && optopt < HELP && strncmp(word, "--", 2) != 0;
    const char letter[] = {'-', (char)optopt, '\0'};
    return tsm_fail(err, TSM_USAGE, "pjdump does not offer '%s'; --help lists its options", is_letter ? letter : word);
}

static tsm_status take_option(int found, const char *word, tsm_dump_arguments *out, tsm_error *err)
{
    switch (found) {
    case 'l':
        return take_decimals(&out->decimals, err);
    case 's':
        return take_time(found, &out->start, err);
    case 'e':
        return take_time(found, &out->end, err);
    case 'a':
        return take_time(found, &out->stop, err);
    case ':':
    case NOT_OFFERED:
        return refuse(found, word, err);
    case '?':
        if (optopt != '?')
            return refuse(found, word, err);
        break;
    default:
        break;
    }
    out->extras |= found == 'u';
    out->header |= found == 'h';
    out->tree |= found == 'c';
    out->quiet |= found == 'q';
    out->version |= found == 'v';
    out->help |= found == HELP || found == '?';
    return TSM_OK;
}

tsm_status tsm_dump_parse(int argc, char **argv, tsm_dump_arguments *out, tsm_error *err)
{
    *out = (tsm_dump_arguments){.decimals = 6};
    optind = 0; /* Begins anew, whatever was parsed before. */
    for (int found; (found = getopt_long(argc, argv, ":l:s:e:a:uhcqnzofv", long_options, NULL)) != -1;)
        TSM_TRY(take_option(found, argv[optind - 1], out, err));
    if (argc - optind > 1)
        return tsm_fail(err, TSM_USAGE, "pjdump reads one file, but '%s' is a second", argv[optind + 1]);
    if (optind == argc && isatty(STDIN_FILENO) && !out->help && !out->version)
        return tsm_fail(err, TSM_USAGE,
                        "pjdump needs a file, or a trace on standard input; --help shows how to use it");
    out->path = optind < argc ? argv[optind] : "-";
    return TSM_OK;
}
