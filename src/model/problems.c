#include "model/problems.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static tsm_problem *find(tsm_problems *problems, const tsm_problem_type *type)
{
    /* From the end, since thousands of restored problems may come first. */
    for (size_t i = problems->list.count; i-- > 0;) {
        if (problems->list.items[i].type == type)
            return &problems->list.items[i];
    }
    return NULL;
}

void tsm_problems_count(tsm_problems *problems, const tsm_problem_type *type, uint64_t count, tsm_place place)
{
    if (count == 0)
        return;
    tsm_problem *problem = find(problems, type);
    if (!problem) {
        if (!tsm_vec_push(&problems->list, (tsm_problem){.type = type, .severity = type->severity})) {
            problems->failed = true;
            return;
        }
        problem = tsm_vec_last(&problems->list);
    }
    if (place.unit && (!problem->first.unit || place.number < problem->first.number))
        problem->first = place;
    problem->count_this_pass += count;
    problem->count = TSM_MAX(problem->count, problem->count_this_pass);
}

void tsm_problems_restore(tsm_problems *problems, tsm_severity severity, tsm_str text)
{
    tsm_problem problem = {.text = tsm_arena_copy(&problems->texts, text).data, .severity = severity, .count = 1};
    if (!problem.text || !tsm_vec_push(&problems->list, problem))
        problems->failed = true;
}

void tsm_problems_say(tsm_problems *problems, tsm_severity severity, const char *format, ...)
{
    char text[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    for (size_t i = 0; i < problems->list.count; i++) {
        if (problems->list.items[i].text && strcmp(problems->list.items[i].text, text) == 0)
            return;
    }
    tsm_problems_restore(problems, severity, tsm_str_of(text));
}

void tsm_problems_copy(tsm_problems *problems, const tsm_problems *from, size_t first)
{
    for (size_t i = first; i < from->list.count; i++)
        problems->failed |= !tsm_vec_push(&problems->list, from->list.items[i]);
}

void tsm_problems_begin_pass(tsm_problems *problems)
{
    for (size_t i = 0; i < problems->list.count; i++)
        problems->list.items[i].count_this_pass = 0;
}

void tsm_problems_forget(tsm_problems *problems, const tsm_problem_type *type)
{
    tsm_problem *problem = find(problems, type);
    if (problem) {
        memmove(problem, problem + 1, (size_t)(tsm_vec_last(&problems->list) - problem) * sizeof *problem);
        problems->list.count--;
    }
}

void tsm_problem_describe(const tsm_problem *problem, tsm_buf *out)
{
    if (!problem->type) {
        tsm_buf_add_text(out, problem->text);
        return;
    }
    bool one = problem->count == 1;
    tsm_buf_printf(out, "%" PRIu64 " %s", problem->count, one ? problem->type->one : problem->type->many);
    if (problem->first.unit)
        tsm_buf_printf(out, " (%sat %s %" PRIu64 ")", one ? "" : "first ", problem->first.unit, problem->first.number);
}

void tsm_problems_free(tsm_problems *problems)
{
    tsm_vec_free(&problems->list);
    tsm_arena_free(&problems->texts);
}
