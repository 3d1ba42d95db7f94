#include "cli/compat/csvexport/arguments.h"

#include "base/macros.h"
#include "base/number.h"
#include "base/suggest.h"

#include <math.h>

enum { DEFAULT_PERCENTILE = 90 };

const char tsm_export_help[] =
    "Usage: tracesum csvexport [OPTION...] FILE\n"
    "\n"
    "Stands in for tracy-csvexport: the same options and columns, for a trace in any format.\n"
    "By default it prints one row of statistics for each source location.\n"
    "\n"
    "Options:\n"
    "  -f, --filter TEXT         Only zones whose name contains TEXT\n"
    "  -c, --case                The filter respects letter case\n"
    "  -s, --sep TEXT            The separator, instead of a comma\n"
    "  -e, --self                Self times: without the time of child zones\n"
    "  -t, --truncated_mean [N]  Add the Nth percentile (default 90) and the mean up to it\n"
    "  -u, --unwrap              One row for each CPU zone\n"
    "  -p, --plot                With -u, add the points of plots\n"
    "  -g, --gpu                 One row for each GPU zone\n"
    "  -m, --messages            One row for each message\n"
    "  -V, --version             Print the version\n"
    "  -h, --help                Print this help\n"
    "\n"
    "Example:\n"
    "  tracesum csvexport -u -f Render game.tracy > render.csv\n";

/* Each long option stands at the position of its letter. */
static const char letters[] = "fcsetupgmVh";
static const char *const long_names[] = {"--filter",         "--case",    "--sep",  "--self",
                                         "--truncated_mean", "--unwrap",  "--plot", "--gpu",
                                         "--messages",       "--version", "--help"};

typedef struct {
    char **next, **end;
    tsm_export_arguments *arguments;
} parser;

static bool takes_value(char letter)
{
    return letter == 'f' || letter == 's' || letter == 't';
}

static const char *long_name_of(char letter)
{
    return long_names[strchr(letters, letter) - letters];
}

static bool parse_percentile(const char *text, int *percentile)
{
    double number;
    if (!tsm_parse_real(tsm_str_of(text), &number) || !isfinite(number))
        return false;
    *percentile = (int)fmin(fmax(number, 1), 99);
    return true;
}

static tsm_status take_percentile(parser *p, const char *attached, tsm_error *err)
{
    int *percentile = &p->arguments->percentile;
    *percentile = DEFAULT_PERCENTILE;
    if (attached && !parse_percentile(attached, percentile))
        return tsm_fail(err, TSM_USAGE, "--truncated_mean takes a number from 1 to 99, not '%s'", attached);
    if (!attached && p->next < p->end && parse_percentile(*p->next, percentile))
        p->next++;
    return TSM_OK;
}

static tsm_status take_value(parser *p, char letter, const char *attached, tsm_error *err)
{
    if (letter == 't')
        return take_percentile(p, attached, err);
    if (!attached && p->next == p->end)
        return tsm_fail(err, TSM_USAGE, "%s needs a value", long_name_of(letter));
    *(letter == 'f' ? &p->arguments->filter : &p->arguments->separator) = tsm_str_of(attached ? attached : *p->next++);
    return TSM_OK;
}

static void set_flag(tsm_export_arguments *arguments, char letter)
{
    static const char mode_letters[] = {[TSM_EXPORT_ZONES] = 'u',
                                        [TSM_EXPORT_GPU_ZONES] = 'g',
                                        [TSM_EXPORT_MESSAGES] = 'm',
                                        [TSM_EXPORT_VERSION] = 'V',
                                        [TSM_EXPORT_HELP] = 'h'};
    arguments->match_case |= letter == 'c';
    arguments->self |= letter == 'e';
    arguments->plots |= letter == 'p';
    for (size_t mode = arguments->mode; mode < sizeof mode_letters; mode++) {
        if (mode_letters[mode] == letter)
            arguments->mode = (tsm_export_mode)mode;
    }
}

static tsm_status take_letters(parser *p, const char *word, tsm_error *err)
{
    for (const char *at = word + 1; *at; at++) {
        if (!strchr(letters, *at))
            return tsm_fail(err, TSM_USAGE, "unknown option in '%s'; --help lists them", word);
        if (takes_value(*at))
            return take_value(p, *at, at[1] ? at + 1 : NULL, err);
        set_flag(p->arguments, *at);
    }
    return TSM_OK;
}

/* Any unambiguous beginning of a long option will do. None is the beginning of another. */
static tsm_status find_long_option(tsm_str name, size_t *found, tsm_error *err)
{
    size_t matches = 0;
    for (size_t i = 0; i < TSM_COUNT(long_names); i++) {
        if (strncmp(long_names[i], name.data, name.size) != 0)
            continue;
        if (matches++ > 0)
            return tsm_fail(err, TSM_USAGE, "'%.*s' could be %s or %s", TSM_STR_ARG(name), long_names[*found],
                            long_names[i]);
        *found = i;
    }
    return matches > 0 ? TSM_OK : tsm_choose("option", name, long_names, TSM_COUNT(long_names), found, err);
}

static tsm_status take_long_option(parser *p, const char *word, tsm_error *err)
{
    tsm_str name = {word, strcspn(word, "=")};
    const char *attached = word[name.size] ? word + name.size + 1 : NULL;
    size_t index = 0;
    TSM_TRY(find_long_option(name, &index, err));
    if (takes_value(letters[index]))
        return take_value(p, letters[index], attached, err);
    if (attached)
        return tsm_fail(err, TSM_USAGE, "%s takes no value", long_names[index]);
    set_flag(p->arguments, letters[index]);
    return TSM_OK;
}

static tsm_status take_words(parser *p, tsm_error *err)
{
    for (bool options_ended = false; p->next < p->end;) {
        const char *word = *p->next++;
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            if (p->arguments->path)
                return tsm_fail(err, TSM_USAGE, "csvexport reads one file, but '%s' is a second", word);
            p->arguments->path = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            TSM_TRY(word[1] == '-' ? take_long_option(p, word, err) : take_letters(p, word, err));
        }
    }
    return TSM_OK;
}

tsm_status tsm_export_parse(int argc, char **argv, tsm_export_arguments *out, tsm_error *err)
{
    *out = (tsm_export_arguments){.filter = TSM_STR(""), .separator = TSM_STR(",")};
    TSM_TRY(take_words(&(parser){argv + 1, argv + argc, out}, err));
    if (!out->path && out->mode < TSM_EXPORT_VERSION)
        return tsm_fail(err, TSM_USAGE, "csvexport needs a file; --help shows how to use it");
    out->self &= out->mode <= TSM_EXPORT_ZONES;
    out->plots &= out->mode == TSM_EXPORT_ZONES;
    if (out->mode != TSM_EXPORT_STATISTICS)
        out->percentile = 0;
    return TSM_OK;
}
