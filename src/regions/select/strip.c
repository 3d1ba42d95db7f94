#include "regions/select/strip.h"

char tsm_cluster_mark(size_t cluster)
{
    static const char marks[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+";
    return marks[TSM_MIN(cluster, sizeof marks - 2)];
}

tsm_strip tsm_draw_strip(const tsm_matrix *matrix, const tsm_phases *phases)
{
    tsm_strip strip = {{0}, {0}};
    size_t rows = matrix->rows.count, width = TSM_MIN(rows, TSM_STRIP_WIDTH);
    for (size_t cell = 0; cell < width; cell++) {
        uint64_t instructions[TSM_MOST_PHASES] = {0};
        size_t largest = 0;
        strip.chosen[cell] = '.';
        for (size_t row = cell * rows / width; row < (cell + 1) * rows / width; row++) {
            size_t cluster = phases->clusters[row];
            instructions[cluster] += matrix->rows.items[row].instructions;
            if (instructions[cluster] > instructions[largest])
                largest = cluster;
            if (phases->items[cluster].row == row)
                strip.chosen[cell] = '^';
        }
        strip.marks[cell] = tsm_cluster_mark(largest);
    }
    return strip;
}
