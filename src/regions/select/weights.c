#include "regions/select/weights.h"

#include <math.h>

enum { MOST_ROUNDS = 200, LEAST_ROUNDS = 8, ROUND_STEPS = 1 << 30, TRADES_PER_WEIGHT = 200 };

/* Fitting is by reweighted least squares: each round makes least the sum of excess² / |the excess before|, which
 * bounds the mix error from above and touches it at the weights before. */
typedef struct {
    const tsm_matrix *matrix;
    const tsm_phase *phases;
    size_t k;
    double *weights, *slopes; /* By phase. */
    double *products;         /* By pair of phases. */
    double *excess, *spread;  /* By column; `spread` is all 0 between uses. */
} fitting;

static double share_of(const tsm_share *item)
{
    return (double)item->share / TSM_WHOLE_SHARE;
}

static tsm_shares shares_of(const fitting *f, size_t phase)
{
    return tsm_matrix_shares(f->matrix, f->phases[phase].row);
}

static double find_excess(fitting *f)
{
    for (size_t i = 0; i < f->matrix->columns.count; i++)
        f->excess[i] = -tsm_matrix_part(f->matrix, f->matrix->columns.items[i].instructions);
    for (size_t j = 0; j < f->k; j++)
        for (tsm_shares s = shares_of(f, j); s.at < s.end; s.at++)
            f->excess[s.at->column] += f->weights[j] * share_of(s.at);
    double error = 0;
    for (size_t i = 0; i < f->matrix->columns.count; i++)
        error += fabs(f->excess[i]);
    return error;
}

/* An excess under `softness` counts as that, or a block that is matched exactly would pin the weights. */
static void form_squares(fitting *f, double softness)
{
    for (size_t j = 0; j < f->k; j++) {
        f->slopes[j] = 0;
        for (tsm_shares s = shares_of(f, j); s.at < s.end; s.at++) {
            double excess = f->excess[s.at->column];
            f->spread[s.at->column] = share_of(s.at) / TSM_MAX(fabs(excess), softness);
            f->slopes[j] += f->spread[s.at->column] * excess;
        }
        for (size_t other = 0; other <= j; other++) {
            double product = 0;
            for (tsm_shares s = shares_of(f, other); s.at < s.end; s.at++)
                product += f->spread[s.at->column] * share_of(s.at);
            f->products[j * f->k + other] = f->products[other * f->k + j] = product;
        }
        for (tsm_shares s = shares_of(f, j); s.at < s.end; s.at++)
            f->spread[s.at->column] = 0;
    }
}

/* Moves weight from the phase with the steepest slope to the one that gains most by it. False if none gains. */
static bool trade_weight(fitting *f)
{
    size_t k = f->k, from = k, to = k;
    for (size_t j = 0; j < k; j++)
        if (f->weights[j] > 0 && (from == k || f->slopes[j] > f->slopes[from]))
            from = j;
    double best_gain = 1e-15, amount = 0;
    for (size_t j = 0; from < k && j < k; j++) {
        double drop = f->slopes[from] - f->slopes[j];
        double curve = f->products[from * k + from] + f->products[j * k + j] - 2 * f->products[from * k + j];
        if (drop > 0 && curve > 0 && drop * drop > best_gain * curve) {
            best_gain = drop * drop / curve;
            amount = TSM_MIN(drop / curve, f->weights[from]);
            to = j;
        }
    }
    if (to == k)
        return false;
    f->weights[from] -= amount;
    f->weights[to] += amount;
    for (size_t j = 0; j < k; j++)
        f->slopes[j] += amount * (f->products[to * k + j] - f->products[from * k + j]);
    return true;
}

static size_t rounds_for(const fitting *f)
{
    size_t steps = 1;
    for (size_t j = 0; j < f->k; j++)
        steps += f->k * (f->matrix->rows.items[f->phases[j].row].count / 2 + TRADES_PER_WEIGHT);
    return TSM_MAX(TSM_MIN(ROUND_STEPS / steps, MOST_ROUNDS), LEAST_ROUNDS);
}

static void fit_weights(fitting *f, tsm_phases *phases)
{
    for (size_t round = 1, rounds = rounds_for(f); round <= rounds && phases->mix_error > 0; round++) {
        form_squares(f, phases->mix_error / (double)(10 * round * round));
        for (size_t trades = 0; trades < TRADES_PER_WEIGHT * f->k && trade_weight(f);)
            trades++;
        double error = find_excess(f);
        for (size_t j = 0; error < phases->mix_error && j < f->k; j++)
            phases->items[j].weight = f->weights[j];
        phases->mix_error = TSM_MIN(phases->mix_error, error);
    }
}

bool tsm_phases_weigh(const tsm_matrix *matrix, bool fit, tsm_phases *phases)
{
    size_t k = phases->count, columns = matrix->columns.count;
    double *room = calloc(k * (k + 2) + 2 * columns, sizeof *room);
    if (!room)
        return false;
    fitting f = {
        matrix, phases->items, k, room, room + k, room + 2 * k, room + k * (k + 2), room + k * (k + 2) + columns};
    for (size_t j = 0; j < k; j++)
        f.weights[j] = phases->items[j].share;
    /* Only the rounding of shares could put it above the cover distance, and a perfect selection must score 0. */
    double error = find_excess(&f);
    phases->mix_error = TSM_MIN(error, phases->cover_distance);
    if (fit)
        fit_weights(&f, phases);
    free(room);
    return true;
}
