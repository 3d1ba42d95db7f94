#include "base/vec.h"

#include <stdint.h>
#include <string.h>

void *tsm_vec_regrow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = TSM_MAX(TSM_MAX(wanted, 4), *capacity + *capacity / 2);
    if (grown > PTRDIFF_MAX / item_size)
        return items;
    void *moved = realloc(items, grown * item_size);
    if (!moved)
        return items;
    *capacity = grown;
    return moved;
}

bool tsm_vec_zero_to(void *items, size_t *count, size_t wanted, size_t item_size)
{
    memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
    return true;
}
