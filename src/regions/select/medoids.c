#include "regions/select/medoids.h"

#define VACANT UINT32_MAX

/* Farther than any two rows are from each other. */
static const tsm_neighbour nobody = {3u * TSM_WHOLE_SHARE, 0};

static inline bool is_closer(tsm_neighbour a, tsm_neighbour b)
{
    return a.distance < b.distance || (a.distance == b.distance && a.slot < b.slot);
}

bool tsm_medoids_open(tsm_medoids *m, const tsm_field *field, size_t k)
{
    size_t columns = field->matrix->columns.count;
    *m = (tsm_medoids){.field = field,
                       .k = k,
                       .chosen = malloc(k * sizeof *m->chosen),
                       .nearest = malloc(field->count * sizeof *m->nearest),
                       .second = malloc(field->count * sizeof *m->second),
                       .weights = calloc(k, sizeof *m->weights),
                       .losses = calloc(k, sizeof *m->losses),
                       .trial = calloc(k, sizeof *m->trial),
                       .terms = calloc(k, sizeof *m->terms),
                       .wanted = calloc(k, sizeof *m->wanted),
                       .excess = malloc(columns * sizeof *m->excess)};
    if (!m->chosen || !m->nearest || !m->second || !m->weights || !m->losses || !m->trial || !m->terms || !m->wanted ||
        !m->excess)
        return false;
    for (size_t slot = 0; slot < k; slot++)
        m->chosen[slot] = VACANT;
    for (size_t point = 0; point < field->count; point++)
        m->nearest[point] = m->second[point] = nobody;
    for (size_t column = 0; column < columns; column++) {
        m->excess[column] = -field->mix[column];
        m->error += field->mix[column];
    }
    return true;
}

void tsm_medoids_close(tsm_medoids *m)
{
    void *arrays[] = {m->chosen, m->nearest, m->second, m->weights, m->losses,
                      m->trial,  m->terms,   m->wanted, m->excess};
    for (size_t i = 0; i < TSM_COUNT(arrays); i++)
        free(arrays[i]);
    *m = (tsm_medoids){0};
}

static inline void meet(tsm_medoids *m, size_t point, tsm_neighbour other)
{
    if (!is_closer(other, m->second[point]))
        return;
    bool leads = is_closer(other, m->nearest[point]);
    m->second[point] = leads ? m->nearest[point] : other;
    if (leads)
        m->nearest[point] = other;
}

static void meet_all(tsm_medoids *m, size_t point)
{
    m->nearest[point] = m->second[point] = nobody;
    for (uint32_t slot = 0; slot < m->k; slot++)
        if (m->chosen[slot] != VACANT)
            meet(m, point, (tsm_neighbour){tsm_field_distances(m->field, m->chosen[slot])[point], slot});
    m->work += m->k;
}

static void add_up(tsm_medoids *m)
{
    for (size_t slot = 0; slot < m->k; slot++)
        m->weights[slot] = m->losses[slot] = 0;
    int64_t cover = 0;
    for (size_t point = 0; point < m->field->count; point++) {
        int64_t weight = m->field->weights[point];
        tsm_neighbour nearest = m->nearest[point];
        cover += weight * nearest.distance;
        m->weights[nearest.slot] += weight;
        m->losses[nearest.slot] += weight * (m->second[point].distance - nearest.distance);
    }
    m->cover = cover;
}

void tsm_medoids_swap(tsm_medoids *m, uint32_t slot, uint32_t candidate)
{
    const uint32_t *distances = tsm_field_distances(m->field, candidate);
    m->chosen[slot] = candidate;
    for (size_t point = 0; point < m->field->count; point++) {
        if (m->nearest[point].slot == slot || m->second[point].slot == slot)
            meet_all(m, point);
        else
            meet(m, point, (tsm_neighbour){distances[point], slot});
    }
    add_up(m);
    m->work += 4 * m->field->count;
}

/* One walk prices all k swaps: a point that the candidate does not serve better than its second choice adds only
 * what `losses` already holds. */
void tsm_medoids_try_covers(tsm_medoids *m, uint32_t candidate)
{
    const uint32_t *distances = tsm_field_distances(m->field, candidate), *weights = m->field->weights;
    const tsm_neighbour *nearest = m->nearest, *second = m->second;
    int64_t *trial = m->trial, cover = m->cover;
    size_t count = m->field->count;
    for (size_t slot = 0; slot < m->k; slot++)
        trial[slot] = m->losses[slot];
    for (size_t point = 0; point < count; point++) {
        if (TSM_LIKELY(distances[point] >= second[point].distance))
            continue;
        int64_t farther = TSM_MAX(distances[point], nearest[point].distance);
        cover -= weights[point] * (farther - distances[point]);
        trial[nearest[point].slot] -= weights[point] * (second[point].distance - farther);
    }
    for (size_t slot = 0; slot < m->k; slot++)
        trial[slot] += cover;
    m->work += count + m->k;
}

static void add_to_mix(tsm_medoids *m, uint32_t row, int64_t weight)
{
    if (weight == 0)
        return;
    int64_t *excess = m->excess, change = 0;
    for (tsm_shares s = tsm_matrix_shares(m->field->matrix, row); s.at < s.end; s.at++) {
        int64_t before = excess[s.at->column], after = before + weight * s.at->share;
        excess[s.at->column] = after;
        change += llabs(after) - llabs(before);
    }
    m->error += change;
    m->work += m->field->matrix->rows.items[row].count;
}

static void weigh_after_swap(tsm_medoids *m, uint32_t slot, uint32_t candidate)
{
    const uint32_t *distances = tsm_field_distances(m->field, candidate);
    const tsm_neighbour *nearest = m->nearest, *second = m->second;
    size_t count = m->field->count;
    for (size_t i = 0; i < m->k; i++)
        m->wanted[i] =
            (tsm_mix_term){tsm_field_candidate_row(m->field, i == slot ? candidate : m->chosen[i]), m->weights[i]};
    for (size_t point = 0; point < count; point++) {
        if (TSM_LIKELY(distances[point] > nearest[point].distance && nearest[point].slot != slot))
            continue;
        tsm_neighbour rival = nearest[point].slot == slot ? second[point] : nearest[point];
        uint32_t owner = is_closer((tsm_neighbour){distances[point], slot}, rival) ? slot : rival.slot;
        if (owner != nearest[point].slot) {
            m->wanted[nearest[point].slot].weight -= m->field->weights[point];
            m->wanted[owner].weight += m->field->weights[point];
        }
    }
    m->work += 2 * count;
}

int64_t tsm_medoids_try_mix(tsm_medoids *m, uint32_t slot, uint32_t candidate)
{
    weigh_after_swap(m, slot, candidate);
    /* Weight is taken away before any is given, so the total stays whole at most, and no sum can overflow. */
    for (size_t i = 0; i < m->k; i++) {
        int64_t kept = m->terms[i].row == m->wanted[i].row ? TSM_MIN(m->terms[i].weight, m->wanted[i].weight) : 0;
        add_to_mix(m, m->terms[i].row, kept - m->terms[i].weight);
        m->terms[i].weight = kept;
    }
    for (size_t i = 0; i < m->k; i++) {
        add_to_mix(m, m->wanted[i].row, m->wanted[i].weight - m->terms[i].weight);
        m->terms[i] = m->wanted[i];
    }
    return m->error;
}
