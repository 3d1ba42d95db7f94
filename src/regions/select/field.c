#include "regions/select/field.h"

#include "base/sort.h"
#include "regions/select/jobs.h"

static bool make_room(tsm_field *field, const tsm_matrix *matrix, size_t points)
{
    *field = (tsm_field){.matrix = matrix,
                         .rows = malloc(points * sizeof *field->rows),
                         .weights = malloc(points * sizeof *field->weights),
                         .mix = calloc(matrix->columns.count, sizeof *field->mix)};
    return field->rows && field->weights && field->mix;
}

static void add_point(tsm_field *field, uint32_t row, double weight)
{
    field->rows[field->count] = row;
    field->weights[field->count++] = (uint32_t)TSM_MAX(weight + 0.5, 1);
}

bool tsm_field_of_all_rows(tsm_field *field, const tsm_matrix *matrix)
{
    if (!make_room(field, matrix, matrix->rows.count))
        return false;
    double total = 0;
    for (uint32_t row = 0; row < matrix->rows.count; row++) {
        add_point(field, row, tsm_matrix_part(matrix, matrix->rows.items[row].instructions) * TSM_WHOLE_WEIGHT);
        total += field->weights[row];
    }
    for (size_t i = 0; i < matrix->columns.count; i++)
        field->mix[i] =
            (int64_t)(tsm_matrix_part(matrix, matrix->columns.items[i].instructions) * total * TSM_WHOLE_SHARE);
    return true;
}

/* A row, placed by the nearest of a few random ones. */
typedef struct {
    uint32_t row, pivot, distance;
} placed_row;

static bool placed_before(const placed_row *a, const placed_row *b)
{
    return a->pivot != b->pivot ? a->pivot < b->pivot : a->distance < b->distance;
}

TSM_DEFINE_SORT(sort_placed, placed_row, placed_before)

static bool place_rows(tsm_field *all, tsm_panel *panel, placed_row *placed)
{
    uint64_t seed = 0;
    all->candidates.count = 0;
    for (size_t i = 0; i < TSM_PANEL_LANES; i++) {
        uint64_t point = (i * all->count + tsm_draw_below(&seed, all->count)) / TSM_PANEL_LANES;
        if (!tsm_vec_push(&all->candidates, (uint32_t)point))
            return false;
    }
    if (!tsm_field_measure(all, panel))
        return false;
    for (uint32_t row = 0; row < all->count; row++) {
        placed[row] = (placed_row){row, 0, UINT32_MAX};
        for (uint32_t pivot = 0; pivot < TSM_PANEL_LANES; pivot++)
            if (tsm_field_distances(all, pivot)[row] < placed[row].distance)
                placed[row] = (placed_row){row, pivot, tsm_field_distances(all, pivot)[row]};
    }
    return sort_placed(placed, all->count);
}

/* Half of the draws go by weight, and half by weight times distance, so that a short phase unlike the others is not
 * missed. They fall at even steps along the order, which gives each kind of row very nearly its due. */
static void draw_points(tsm_field *field, const tsm_field *all, const placed_row *placed, size_t size)
{
    double weight = 0, spread = 1;
    for (size_t i = 0; i < all->count; i++) {
        weight += all->weights[placed[i].row];
        spread += (double)all->weights[placed[i].row] * placed[i].distance;
    }
    double reached = 0.5, draws_of_each = (double)size / 2;
    for (size_t i = 0; i < all->count && field->count < size; i++) {
        double own = all->weights[placed[i].row];
        double due = draws_of_each * (own / weight + own * placed[i].distance / spread);
        /* A row that is due a whole draw is taken as it is. */
        reached += TSM_MIN(due, 1);
        if (reached >= 1) {
            reached -= 1;
            add_point(field, placed[i].row, own / TSM_MIN(due, 1));
        }
    }
}

static void sum_mix(tsm_field *field)
{
    double total = 0;
    for (size_t i = 0; i < field->count; i++)
        total += field->weights[i];
    for (size_t i = 0; i < field->count; i++) {
        field->weights[i] = (uint32_t)TSM_MAX(field->weights[i] / total * TSM_WHOLE_WEIGHT, 1);
        for (tsm_shares s = tsm_matrix_shares(field->matrix, field->rows[i]); s.at < s.end; s.at++)
            field->mix[s.at->column] += (int64_t)field->weights[i] * s.at->share;
    }
}

bool tsm_field_of_sample(tsm_field *field, tsm_field *all, size_t size, tsm_panel *panel)
{
    placed_row *placed = malloc(all->count * sizeof *placed);
    bool done = make_room(field, all->matrix, size) && placed && place_rows(all, panel, placed);
    if (done) {
        draw_points(field, all, placed, size);
        sum_mix(field);
    }
    free(placed);
    return done;
}

/* With `from_own_point`, a panel is measured only against the points from its first candidate's number on. */
static bool measure(tsm_field *field, tsm_panel *panel, bool from_own_point)
{
    free(field->distances);
    field->distances = malloc(TSM_MAX(field->candidates.count * field->count, 1) * sizeof *field->distances);
    bool done = field->distances != NULL;
    for (size_t first = 0; done && first < field->candidates.count; first += TSM_PANEL_LANES) {
        size_t lanes = TSM_MIN(field->candidates.count - first, TSM_PANEL_LANES), skipped = from_own_point ? first : 0;
        for (size_t lane = 0; lane < lanes; lane++)
            tsm_panel_add(panel, lane, tsm_field_candidate_row(field, first + lane), 1);
        done = tsm_panel_measure(panel, lanes, field->rows + skipped, field->count - skipped,
                                 field->distances + first * field->count + skipped, field->count);
    }
    return done;
}

bool tsm_field_measure(tsm_field *field, tsm_panel *panel)
{
    return measure(field, panel, false);
}

bool tsm_field_measure_all_pairs(tsm_field *field, tsm_panel *panel)
{
    field->candidates.count = 0;
    for (uint32_t point = 0; point < field->count; point++)
        if (!tsm_vec_push(&field->candidates, point))
            return false;
    if (!measure(field, panel, true))
        return false;
    for (size_t a = 0; a < field->count; a++)
        for (size_t b = 0; b < a; b++)
            field->distances[a * field->count + b] = field->distances[b * field->count + a];
    return true;
}

void tsm_field_free(tsm_field *field)
{
    free(field->rows);
    free(field->weights);
    free(field->mix);
    free(field->distances);
    free(field->candidates.items);
    *field = (tsm_field){0};
}
