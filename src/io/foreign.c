#include "io/foreign.h"

#include "base/macros.h"

const char *tsm_describe_wrapping(tsm_str head)
{
#define AT(offset, magic) offset, magic, sizeof(magic) - 1
    static const struct {
        size_t offset;
        const char *magic;
        size_t size;
        const char *what;
    } wrappings[] = {
        {AT(0, "PK\3\4"), "a zip archive; unpack it"},
        {AT(0, "7z\xbc\xaf\x27\x1c"), "a 7-Zip archive; unpack it"},
        {AT(257, "ustar\0"), "a tar archive; unpack it"},
        {AT(257, "ustar  \0"), "a tar archive; unpack it"},
        {AT(4, "1AY&SY"), "compressed with bzip2; unpack it, or pipe it through bzcat"},
        {AT(0, "\x04\x22\x4d\x18"), "compressed with lz4; unpack it, or pipe it through lz4cat"},
        {AT(0, "\x1f\x8b"), "compressed more than twice over; unpack it"},
        {AT(0, "\x28\xb5\x2f\xfd"), "compressed more than twice over; unpack it"},
        {AT(0, "\xfd\x37zXZ\0"), "compressed more than twice over; unpack it"},
        {AT(0, "\xff\xfe\0\0"), "text in UTF-32; save it as UTF-8"},
        {AT(0, "\0\0\xfe\xff"), "text in UTF-32; save it as UTF-8"},
        {AT(0, "\xff\xfe"), "text in UTF-16, compressed twice over; unpack it"},
        {AT(0, "\xfe\xff"), "text in UTF-16, compressed twice over; unpack it"},
        {AT(0, "version https://git-lfs"), "a Git LFS pointer; run 'git lfs pull'"},
        {AT(0, "PERFILE2"), "a perf.data file, which holds samples and not spans"},
    };
#undef AT
    for (size_t i = 0; i < TSM_COUNT(wrappings); i++) {
        if (head.size >= wrappings[i].offset + wrappings[i].size &&
            memcmp(head.data + wrappings[i].offset, wrappings[i].magic, wrappings[i].size) == 0)
            return wrappings[i].what;
    }
    return NULL;
}

/* Every other byte is zero. */
static bool is_unmarked_utf16(tsm_str head)
{
    enum { LOOKED_AT = 16 };
    for (size_t i = 0; i < LOOKED_AT; i++) {
        if (i >= head.size || (head.data[i] == 0) != ((head.data[0] == 0) == (i % 2 == 0)))
            return false;
    }
    return true;
}

const char *tsm_describe_unreadable(tsm_str head)
{
    tsm_str start = {head.data, TSM_MIN(head.size, 64)};
    const char *wrapping = tsm_describe_wrapping(head);
    if (wrapping)
        return wrapping;
    if (tsm_str_contains(head, TSM_STR("\nSQLite format 3\0")))
        return "a database with text before it; take the text off";
    if (is_unmarked_utf16(head))
        return "text in UTF-16 with no byte-order mark; save it as UTF-8";
    if (tsm_str_contains_any_case(start, TSM_STR("<!doctype html")) ||
        tsm_str_contains_any_case(start, TSM_STR("<html")))
        return "a web page; if it was downloaded, fetch the raw file";
    return NULL;
}
