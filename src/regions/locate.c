#include "regions/locate.h"

#include "io/folder.h"

#include <dirent.h>
#include <sys/stat.h>

typedef struct {
    bool (*wanted)(tsm_str head);
    tsm_arena *arena;
    size_t count;
    const char *paths[2]; /* The first two in natural order. */
    bool failed;
} search;

static bool is_profile(tsm_str head)
{
    return tsm_sniff_profile(head) != TSM_NOT_A_PROFILE;
}

/* A timing run's file, and that of a thread too short for one region, lie beside the profile that is meant. */
static bool has_vectors(tsm_str head)
{
    tsm_profile_format format = tsm_sniff_profile(head);
    if (format == TSM_SIMPOINT_PROFILE)
        return tsm_str_starts(head, "T") || tsm_str_contains(head, TSM_STR("\nT"));
    return format != TSM_NOT_A_PROFILE && !tsm_str_contains(head, TSM_STR("\nTime:"));
}

static bool is_nugget_table(tsm_str head)
{
    return tsm_sniff_blocks(head) == TSM_NUGGET_TABLE;
}

static bool is_valgrind_map(tsm_str head)
{
    return tsm_sniff_blocks(head) == TSM_VALGRIND_MAP;
}

static bool is_before(const char *path, const char *other)
{
    return !other || tsm_str_compare_natural(tsm_str_of(path), tsm_str_of(other)) < 0;
}

static void keep(search *s, const char *path)
{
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
    tsm_error unheeded;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode) || tsm_input_open(path, &input, &unheeded) != TSM_OK)
        return;
    if (s->wanted(tsm_input_head(input)))
        keep(s, path);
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
    if (!entries)
        return;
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
    search s = {has_vectors, .arena = arena};
    TSM_TRY(search_below(&s, folder, err));
    s.wanted = is_profile;
    if (s.count == 0)
        TSM_TRY(search_below(&s, folder, err));
    if (s.count == 0)
        return tsm_fail(err, TSM_NOT_APPLICABLE, "%s: the folder holds no basic-block profile", folder);
    return conclude(&s, folder, "profiles", "name one", path, err);
}

tsm_status tsm_locate_table(const char *profile, tsm_profile_format format, const char *folder, tsm_arena *arena,
                            const char **table, tsm_error *err)
{
    search s = {format == TSM_SIMPOINT_PROFILE ? is_valgrind_map : is_nugget_table, .arena = arena};
    if (format == TSM_SIMPOINT_PROFILE)
        search_for_twin(&s, profile);
    else
        search_beside(&s, profile);
    if (s.count == 0 && folder)
        TSM_TRY(search_below(&s, folder, err));
    return conclude(&s, profile, "block tables", "name one with --blocks", table, err);
}
