#include "regions/locate.h"

#include "io/folder.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

/* Only the best fits count: a timing run's file, that of a thread too short for one region, and notes that quote a
 * profile or a table can all lie beside the one that is meant. */
typedef enum { NO_FIT, LOOSE_FIT, CLOSE_FIT } fit;

typedef struct {
    fit (*judge)(tsm_str head);
    tsm_arena *arena;
    fit best;
    size_t count;
    const char *paths[2]; /* The first two in natural order. */
    bool failed;
} search;

static fit fit_as_profile(tsm_str head)
{
    tsm_profile_start start = tsm_find_profile_start(head);
    return start.format == TSM_NOT_A_PROFILE           ? NO_FIT
           : start.has_vectors && start.log_lines == 0 ? CLOSE_FIT
                                                       : LOOSE_FIT;
}

static fit fit_as(tsm_block_source source, tsm_str head)
{
    tsm_table_start start = tsm_find_table_start(head);
    return start.source != source ? NO_FIT : start.log_lines == 0 ? CLOSE_FIT : LOOSE_FIT;
}

static fit fit_as_nugget_table(tsm_str head)
{
    return fit_as(TSM_NUGGET_TABLE, head);
}

static fit fit_as_valgrind_map(tsm_str head)
{
    return fit_as(TSM_VALGRIND_MAP, head);
}

static bool is_before(const char *path, const char *other)
{
    return !other || tsm_str_compare_natural(tsm_str_of(path), tsm_str_of(other)) < 0;
}

static void keep(search *s, const char *path, fit found)
{
    if (found == NO_FIT || found < s->best)
        return;
    if (found > s->best)
        *s = (search){s->judge, s->arena, found, .failed = s->failed};
    const char *copy = tsm_arena_copy(s->arena, tsm_str_of(path)).data;
    s->failed |= !copy;
    s->count++;
    if (is_before(path, s->paths[0])) {
        s->paths[1] = s->paths[0];
        s->paths[0] = copy;
    } else if (is_before(path, s->paths[1])) {
        s->paths[1] = copy;
    }
}

/* A file that cannot be read is not the one sought. */
static void consider(search *s, const char *path)
{
    struct stat about;
    tsm_input *input;
    tsm_error failure;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return;
    if (tsm_input_open(path, &input, &failure) != TSM_OK) {
        s->failed |= failure.status == TSM_NO_MEMORY;
        return;
    }
    keep(s, path, s->judge(tsm_input_head(input)));
    tsm_input_close(input);
}

static void consider_joined(search *s, tsm_str start, const char *middle, tsm_str end, const char *suffix)
{
    tsm_buf path = {0};
    tsm_buf_printf(&path, "%.*s%s%.*s%s", TSM_STR_ARG(start), middle, TSM_STR_ARG(end), suffix);
    consider(s, tsm_buf_text(&path));
    s->failed |= path.failed;
    tsm_buf_free(&path);
}

static tsm_status search_below(search *s, const char *folder, tsm_error *err)
{
    tsm_file_list list = {0};
    tsm_status status = tsm_file_list_add(&list, folder, err);
    for (size_t i = 0; status == TSM_OK && i < list.files.count; i++)
        consider(s, list.files.items[i].path);
    tsm_file_list_free(&list);
    return status;
}

/* With its slash, or empty. */
static tsm_str folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return (tsm_str){path, slash ? (size_t)(slash + 1 - path) : 0};
}

static void search_beside(search *s, const char *profile)
{
    tsm_str folder = folder_of(profile);
    const char *name = folder.size > 0 ? tsm_arena_copy(s->arena, folder).data : ".";
    s->failed |= !name;
    DIR *entries = name ? opendir(name) : NULL;
    if (!entries) {
        s->failed |= errno == ENOMEM;
        return;
    }
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (strstr(entry->d_name, ".txt") || strstr(entry->d_name, ".csv"))
            consider_joined(s, folder, entry->d_name, TSM_STR(""), "");
    }
    closedir(entries);
}

/* Where "bb" stands between dots or ends in the file's name, for the last time; NULL if it does not. */
static const char *find_bb(const char *name)
{
    const char *last = NULL;
    for (const char *at = name; (at = strstr(at, "bb")); at++) {
        if ((at == name || at[-1] == '.') && (at[2] == '.' || at[2] == '\0'))
            last = at;
    }
    return last;
}

/* run.bb.2.gz goes with run.pc, and bb.out.77 with pc.out.77 but never with pc.out. */
static void search_for_twin(search *s, const char *profile)
{
    static const char *const packings[] = {"", ".gz", ".zst", ".xz"};
    const char *bb = find_bb(profile + folder_of(profile).size);
    if (!bb)
        return;
    tsm_str start = {profile, (size_t)(bb - profile)}, end = tsm_str_of(bb + 2);
    for (int dropped = 0; dropped <= 2 && s->count == 0 && !tsm_str_is(end, dropped ? ".out" : "."); dropped++) {
        for (size_t i = 0; i < TSM_COUNT(packings) && s->count == 0; i++)
            consider_joined(s, start, "pc", end, packings[i]);
        while (end.size > 0 && end.data[--end.size] != '.') {
        }
    }
}

static tsm_status conclude(const search *s, const char *place, const char *things, const char *advice,
                           const char **path, tsm_error *err)
{
    if (s->failed)
        return tsm_fail_memory(err);
    if (s->count > 1)
        return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: there are %zu %s (%s, %s%s); %s", place, s->count, things,
                        s->paths[0], s->paths[1], s->count > 2 ? ", ..." : "", advice);
    *path = s->paths[0];
    return TSM_OK;
}

tsm_status tsm_locate_profile(const char *folder, tsm_arena *arena, const char **path, tsm_error *err)
{
    search s = {fit_as_profile, .arena = arena};
    TSM_TRY(search_below(&s, folder, err));
    if (s.count == 0 && !s.failed)
        return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: the folder holds no basic-block profile", folder);
    return conclude(&s, folder, "profiles", "name one", path, err);
}

tsm_status tsm_locate_table(const char *profile, tsm_profile_format format, const char *folder, tsm_arena *arena,
                            const char **table, tsm_error *err)
{
    search s = {format == TSM_SIMPOINT_PROFILE ? fit_as_valgrind_map : fit_as_nugget_table, .arena = arena};
    if (format == TSM_SIMPOINT_PROFILE)
        search_for_twin(&s, profile);
    else
        search_beside(&s, profile);
    if (s.count == 0 && folder)
        TSM_TRY(search_below(&s, folder, err));
    return conclude(&s, profile, "block tables", "name one with --blocks", table, err);
}
