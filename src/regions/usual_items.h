/* usual_items.h: a faster way through most of a SimPoint vector, on processors with AVX2. */
#ifndef TSM_REGIONS_USUAL_ITEMS_H
#define TSM_REGIONS_USUAL_ITEMS_H

#include <stddef.h>
#include <stdint.h>

/* Takes ":id:value " items while each has at most eight digits a number and another item after it, and gives how many
 * numbers it wrote, perhaps none. `*at` is at an item's first colon, and stays at one. Reads up to 64 bytes past the
 * line. */
size_t tsm_take_usual_items(const char **at, uint64_t *numbers, size_t room);

#endif
