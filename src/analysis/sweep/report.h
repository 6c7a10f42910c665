/* The sweeps of a scene's lights, and the forms that they are written in. */
#pragma once

#include "analysis/finding.h"
#include "analysis/sweep/search.h"

/* One light, which also stands for those that are like it. */
typedef struct lp_swept_light {
    size_t index;
    size_t alike_count;
    size_t *alike; /* the others' indices */
    lp_sweep_result *result;
    const char *plot; /* its path, or null */
} lp_swept_light;

typedef struct lp_sweep_report {
    const lp_scene *scene;
    const char *backend;
    double tolerance;
    size_t count;
    lp_swept_light *lights;
    size_t worst[LP_SWEEP_METRIC_COUNT]; /* which of those has the most of each */
    lp_verdict verdict;                  /* its limits are by lp_sweep_metric */
} lp_sweep_report;

/* Lists one of each set of alike lights: the farthest from the origin, where numbers run out first. Without
 * `joins_alike` it lists each light, and with `only` just that one. */
bool lp_list_swept_lights(lp_arena *arena, const size_t *only, bool joins_alike, lp_sweep_report *report,
                          lp_error *error);

/* Fills in the results, a light to a thread, and then the verdict. */
bool lp_sweep_lights(lp_arena *arena, const lp_sweep_plan *plan, const lp_limits *limits, const lp_control *control,
                     lp_sweep_report *report, lp_error *error);

static inline double lp_worst_of_sweeps(const lp_sweep_report *report, lp_sweep_metric metric) {
    return report->lights[report->worst[metric]].result->metrics[metric];
}

typedef struct lp_sweep_text {
    char text[160];
} lp_sweep_text;

/* "x y z dx dy dz", for `measure`. */
lp_sweep_text lp_write_sensor(const lp_sweep_space *space, const lp_sweep_place *place);

/* Three digits, and no exponent for the usual sizes. */
lp_sweep_text lp_write_rounded(double value);

/* Such as "15 to 390 m, incidence up to 65°". It leaves out each axis that the box spans, and the one given. */
lp_sweep_text lp_write_box(const lp_sweep_space *space, const lp_sweep_box *box, lp_sweep_axis but);

bool lp_encode_sweep_json(lp_arena *arena, const lp_sweep_report *report, lp_bytes *text, lp_error *error);
bool lp_encode_sweep_plot(lp_arena *arena, const lp_sweep_report *report, const lp_sweep_result *result, lp_bytes *png,
                          lp_error *error);
