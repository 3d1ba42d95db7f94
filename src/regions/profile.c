/* profile.c: opens a profile with its table. */
#include "io/foreign.h"
#include "regions/locate.h"
#include "regions/reading.h"

#include <sys/stat.h>

static tsm_status refuse_format(const tsm_profile *profile, tsm_error *err)
{
    const tsm_input *input = profile->reader->input;
    tsm_str head = tsm_input_head(input);
    const char *instead = tsm_input_damage(input) ? NULL : tsm_describe_unreadable(head);
    if (instead)
        return tsm_fail(err, TSM_UNSUPPORTED, "%s: not a profile: it is %s", profile->path, instead);
    return tsm_fail(err, TSM_UNSUPPORTED, "%s: line 1: %s", profile->path,
                    tsm_input_damage(input) ? tsm_input_damage(input)
                    : head.size == 0        ? "the file is empty, so it has no regions"
                    : tsm_find_table_start(head).source != TSM_NO_TABLE
                        ? "this is a block table; give the profile, and this file after --blocks"
                        : "not a basic-block profile of Nugget's, gem5's or valgrind's");
}

static tsm_status find_table(tsm_profile *profile, const char *folder, unsigned flags, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    bool optional = profile->format == TSM_SIMPOINT_PROFILE || (flags & TSM_PROFILE_TABLE_OPTIONAL);
    profile->table_path = r->options->blocks;
    if (!profile->table_path && tsm_input_is_file(r->input, r->file)) {
        tsm_status status = tsm_locate_table(r->file, profile->format, folder, &r->paths, &profile->table_path, err);
        if (status != TSM_OK && !(optional && status == TSM_NOT_APPLICABLE))
            return status;
    }
    if (profile->table_path || optional)
        return TSM_OK;
    return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: no block table lies beside it; name one with --blocks",
                    profile->path);
}

static tsm_status read_table(tsm_profile *profile, tsm_error *err)
{
    TSM_TRY(tsm_blocks_read(&profile->blocks, profile->table_path, err));
    bool is_map = profile->blocks.source == TSM_VALGRIND_MAP;
    if (is_map == (profile->format == TSM_SIMPOINT_PROFILE))
        return TSM_OK;
    return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: %s does not go with %s, which is %s", profile->table_path,
                    is_map ? "valgrind's block map" : "Nugget's block table", profile->path,
                    tsm_describe_profile_format(profile->format));
}

/* The input is open. */
static tsm_status prepare(tsm_profile *profile, const char *folder, unsigned flags, tsm_error *err)
{
    tsm_profile_reader *r = profile->reader;
    tsm_profile_start start = tsm_find_profile_start(tsm_input_head(r->input));
    profile->format = start.format;
    r->log_lines = start.log_lines;
    if (profile->format == TSM_NOT_A_PROFILE)
        return refuse_format(profile, err);
    if (profile->format != TSM_SPARSE_PROFILE)
        tsm_input_forgo_rewind(r->input);
    TSM_TRY(find_table(profile, folder, flags, err));
    if (profile->table_path)
        TSM_TRY(read_table(profile, err));
    return tsm_profile_protect(profile, r->options->output, err);
}

static tsm_status create(tsm_profile *profile, const tsm_options *options, tsm_error *err)
{
    *profile = (tsm_profile){.reader = calloc(1, sizeof *profile->reader)};
    if (!profile->reader)
        return tsm_fail_memory(err);
    profile->reader->options = options;
    return TSM_OK;
}

static bool is_piped(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static void name_file(tsm_profile *profile, const char *file)
{
    profile->reader->file = file;
    profile->path = is_piped(file) ? "standard input" : file;
}

tsm_status tsm_profile_open(tsm_profile *profile, tsm_text_list paths, const tsm_options *options, unsigned flags,
                            tsm_error *err)
{
    TSM_TRY(create(profile, options, err));
    if (paths.count != 1)
        return tsm_fail(err, TSM_USAGE, "give one profile, not %zu files; its table follows --blocks", paths.count);
    const char *file = paths.items[0], *folder = NULL;
    if (is_piped(file) + is_piped(options->blocks) + is_piped(options->only) > 1)
        return tsm_fail(err, TSM_USAGE, "standard input can be read only once");
    struct stat about;
    if (!is_piped(file) && stat(file, &about) == 0 && S_ISDIR(about.st_mode)) {
        folder = file;
        TSM_TRY(tsm_locate_profile(folder, &profile->reader->paths, &file, err));
    }
    name_file(profile, file);
    if (tsm_input_open(file, &profile->reader->input, err) == TSM_OK)
        return prepare(profile, folder, flags, err);
    tsm_error_wrap(err, "%s", profile->path);
    return err->status;
}

tsm_status tsm_profile_adopt(tsm_profile *profile, const char *path, tsm_input *input, const tsm_options *options,
                             unsigned flags, tsm_error *err)
{
    if (create(profile, options, err) != TSM_OK) {
        tsm_input_close(input);
        return TSM_NO_MEMORY;
    }
    name_file(profile, path);
    profile->reader->input = input;
    return prepare(profile, NULL, flags, err);
}

static bool is_same_file(const char *path, const char *other)
{
    struct stat a, b;
    return other && stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

tsm_status tsm_profile_protect(const tsm_profile *profile, const char *path, tsm_error *err)
{
    if (path && (tsm_input_is_file(profile->reader->input, path) || is_same_file(path, profile->table_path) ||
                 is_same_file(path, profile->reader->options->only)))
        return tsm_fail(err, TSM_IO, "%s: it is one of the inputs, so it will not be overwritten", path);
    return TSM_OK;
}

void tsm_profile_close(tsm_profile *profile)
{
    tsm_profile_reader *r = profile->reader;
    if (r) {
        tsm_line_stream_close(r->lines);
        tsm_input_close(r->input);
        tsm_problems_free(&r->problems);
        tsm_arena_free(&r->paths);
        tsm_vec_free(&r->lengths);
        tsm_vec_free(&r->rows);
        tsm_vec_free(&r->uses);
        tsm_vec_free(&r->use_of);
        free(r);
    }
    tsm_blocks_free(&profile->blocks);
    *profile = (tsm_profile){0};
}
