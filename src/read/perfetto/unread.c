/* unread.c: says what a file holds apart from track events. Data that can hold slices is a loss; other data is not. */
#include "read/perfetto/reading.h"

#define WITH_SLICES(what) \
    { \
        TSM_LOST, "packet holds " what ", which can have slices but are not read", \
            "packets hold " what ", which can have slices but are not read" \
    }
#define WITHOUT_SLICES(what) \
    { \
        TSM_REMARK, "packet holds " what ", which are not read", "packets hold " what ", which are not read" \
    }

enum { MOST_FIELDS = 16, CHROME_BUNDLE = 5, CHROME_METADATA = 2 };

static const struct {
    uint16_t numbers[MOST_FIELDS];
    tsm_problem_type problem;
} contents[] = {
    {{1}, WITH_SLICES("ftrace events")},
    {{53}, WITH_SLICES("GPU render stages")},
    {{57, 76}, WITH_SLICES("Android's frame events")},
    {{65}, WITH_SLICES("Vulkan calls")},
    {{95}, WITH_SLICES("Windows ETW events")},
    {{49}, WITH_SLICES("Perfetto's own trace events")},
    {{CHROME_BUNDLE}, WITH_SLICES("Chrome's older event bundles")},
    {{54, 66}, WITHOUT_SLICES("stack samples")},
    {{37, 56, 73}, WITHOUT_SLICES("heap profiles")},
    {{52}, WITHOUT_SLICES("GPU counters")},
    {{2, 7, 9, 38, 40}, WITHOUT_SLICES("system and process statistics")},
    {{39, 63}, WITHOUT_SLICES("log messages")},
};
static const tsm_problem_type other = WITHOUT_SLICES("records of other data sources");

/* Those that are read elsewhere, and what the recording service says of itself. */
static const uint16_t unremarkable[MOST_FIELDS] = {6, 11, 12, 33, 35, 36, 45, 46, 51, 59, 67, 69, 89, 124};

static bool lists(const uint16_t *numbers, uint64_t number)
{
    for (size_t i = 0; i < MOST_FIELDS; i++) {
        if (numbers[i] == number)
            return true;
    }
    return false;
}

static bool is_only_metadata(tsm_str bundle)
{
    for (tsm_wire w = tsm_wire_of(bundle); tsm_wire_next(&w);) {
        if (w.key != TSM_SIZED(CHROME_METADATA))
            return false;
    }
    return true;
}

void tsm_pf_count_unread(tsm_pf_reading *r, const tsm_pf_packet *packet, const tsm_wire *field)
{
    uint64_t number = field->key >> 3;
    if (lists(unremarkable, number) || (number == CHROME_BUNDLE && is_only_metadata(tsm_wire_bytes(field))))
        return;
    size_t row = 0;
    while (row < TSM_COUNT(contents) && !lists(contents[row].numbers, number))
        row++;
    tsm_pf_count(r, row < TSM_COUNT(contents) ? &contents[row].problem : &other, packet);
}
