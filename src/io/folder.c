#include "io/folder.h"

#include "base/buf.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

/* Paths still to be looked at, the next one last. A stack of our own, so that depth costs no recursion. */
typedef TSM_VEC(tsm_str) path_stack;

static tsm_status add_file(tsm_file_list *list, const char *path, bool from_folder, tsm_error *err)
{
    return tsm_vec_push(&list->files, (tsm_listed_file){path, from_folder}) ? TSM_OK : tsm_fail_memory(err);
}

static tsm_status add_regular_file(tsm_file_list *list, const char *path, const struct stat *info, bool from_folder,
                                   tsm_error *err)
{
    uint64_t index = tsm_map_get(&list->seen, info->st_dev, info->st_ino);
    if (index < list->files.count) {
        list->files.items[index].from_folder &= from_folder;
        list->repeated++;
        return TSM_OK;
    }
    if (!tsm_map_put(&list->seen, info->st_dev, info->st_ino, list->files.count))
        return tsm_fail_memory(err);
    return add_file(list, path, from_folder, err);
}

static tsm_status push_entry(tsm_file_list *list, path_stack *stack, tsm_str folder, const char *name, tsm_error *err)
{
    tsm_buf joined = {0};
    tsm_buf_printf(&joined, "%s%s%s", folder.data, tsm_str_ends(folder, "/") ? "" : "/", name);
    tsm_str path = tsm_arena_copy(&list->arena, tsm_buf_str(&joined));
    bool pushed = !joined.failed && path.data && tsm_vec_push(stack, path);
    tsm_buf_free(&joined);
    return pushed ? TSM_OK : tsm_fail_memory(err);
}

static int last_first(const void *a, const void *b)
{
    return tsm_str_compare_natural(*(const tsm_str *)b, *(const tsm_str *)a);
}

static tsm_status push_entries(tsm_file_list *list, path_stack *stack, tsm_str folder, tsm_error *err)
{
    DIR *stream = opendir(folder.data);
    if (!stream)
        return tsm_fail_errno(err, errno, "%s: cannot list the folder", folder.data);
    size_t first = stack->count;
    tsm_status status = TSM_OK;
    const struct dirent *entry;
    while (status == TSM_OK && (errno = 0, entry = readdir(stream)))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            status = push_entry(list, stack, folder, entry->d_name, err);
    if (status == TSM_OK && errno != 0)
        status = tsm_fail_errno(err, errno, "%s: cannot list the folder", folder.data);
    closedir(stream);
    if (stack->count > first)
        qsort(stack->items + first, stack->count - first, sizeof *stack->items, last_first);
    return status;
}

static tsm_status visit(tsm_file_list *list, path_stack *stack, tsm_str path, tsm_error *err)
{
    struct stat info;
    bool exists = stat(path.data, &info) == 0;
    /* A link that leads nowhere is passed over, but what we are not allowed to see may well be a trace. */
    if (!exists && errno != ENOENT && errno != ELOOP && errno != ENOTDIR)
        return tsm_fail_errno(err, errno, "%s: cannot open", path.data);
    if (exists && S_ISREG(info.st_mode))
        return add_regular_file(list, path.data, &info, true, err);
    if (!exists || !S_ISDIR(info.st_mode)) {
        list->passed_over++;
        return TSM_OK;
    }
    if (tsm_map_get(&list->seen, info.st_dev, info.st_ino) != TSM_ABSENT)
        return TSM_OK;
    if (!tsm_map_put(&list->seen, info.st_dev, info.st_ino, 0))
        return tsm_fail_memory(err);
    return push_entries(list, stack, path, err);
}

static tsm_status add_folder(tsm_file_list *list, tsm_str folder, tsm_error *err)
{
    path_stack stack = {0};
    tsm_status status = visit(list, &stack, folder, err);
    while (status == TSM_OK && stack.count > 0)
        status = visit(list, &stack, stack.items[--stack.count], err);
    tsm_vec_free(&stack);
    return status;
}

tsm_status tsm_file_list_add(tsm_file_list *list, const char *path, tsm_error *err)
{
    tsm_str copy = tsm_arena_copy(&list->arena, tsm_str_of(path));
    if (!copy.data)
        return tsm_fail_memory(err);
    struct stat info;
    bool exists = strcmp(path, "-") != 0 && stat(path, &info) == 0;
    if (exists && S_ISDIR(info.st_mode))
        return add_folder(list, copy, err);
    if (exists && S_ISREG(info.st_mode))
        return add_regular_file(list, copy.data, &info, false, err);
    return add_file(list, copy.data, false, err);
}

void tsm_file_list_free(tsm_file_list *list)
{
    tsm_vec_free(&list->files);
    tsm_map_free(&list->seen);
    tsm_arena_free(&list->arena);
    *list = (tsm_file_list){0};
}
