#include "analysis/sweep/overflow.h"

#include <string.h>

enum {
    HALVINGS = 22
};

bool lp_find_culprit(lp_sweep_gauge *gauge, const lp_sweep_point points[], size_t count, size_t *culprit) {
    const char *operation = gauge->overflow;
    for (*culprit = 0; count > 1;) {
        const size_t half = count / 2;
        if (!lp_try_for_overflow(gauge, &points[*culprit], half)) {
            return false;
        }
        *culprit += gauge->overflow ? 0 : half;
        count = gauge->overflow ? half : count - half;
    }
    const bool is_done = lp_try_for_overflow(gauge, &points[*culprit], 1);
    gauge->overflow = gauge->overflow ? gauge->overflow : operation; /* with other samples it may not come again */
    return is_done;
}

static void move_to(double distance, lp_sweep_point shell[], size_t count) {
    for (size_t i = 0; i < count; i++) {
        shell[i].place.at[LP_DISTANCE] = distance;
    }
}

bool lp_find_first_overflow(lp_sweep_gauge *gauge, const lp_sweep_point points[], size_t count, double good, double bad,
                            lp_sweep_overflow *first) {
    lp_arena scratch = {0};
    const size_t size = LP_WORLD_DIRECTIONS + count;
    lp_sweep_point *shell = LP_NEW(&scratch, lp_sweep_point, size, gauge->error);
    if (!shell) {
        return false;
    }
    /* Coordinates and their sums are greatest along the scene's axes and diagonals. */
    for (int i = 0; i < LP_WORLD_DIRECTIONS; i++) {
        shell[i].place = lp_place_on_world_axis(gauge->space, bad, i);
    }
    memcpy(&shell[LP_WORLD_DIRECTIONS], points, count * sizeof *points);
    bool is_done = true;
    bool has_moved = false;
    for (int step = 0; is_done && step < HALVINGS; step++) {
        const double middle = sqrt(good * bad);
        move_to(middle, shell, size);
        is_done = lp_try_for_overflow(gauge, shell, size);
        *(gauge->overflow ? &bad : &good) = middle;
        has_moved |= gauge->overflow != NULL;
    }
    move_to(bad, shell, size);
    const lp_sweep_point *suspects = has_moved ? shell : points;
    size_t culprit;
    is_done = is_done && lp_try_for_overflow(gauge, suspects, has_moved ? size : count) &&
              lp_find_culprit(gauge, suspects, has_moved ? size : count, &culprit);
    if (is_done) {
        *first = (lp_sweep_overflow){gauge->overflow ? gauge->overflow : first->operation, suspects[culprit].place};
    }
    lp_release_arena(&scratch);
    return is_done;
}
