#include "analysis/sweep/report.h"

#include <assert.h>
#include <omp.h>
#include <stdio.h>

#include "scene/bounds.h"
#include "scene/lights.h"
#include "scene/simplify.h"

static_assert((int)LP_SWEEP_METRIC_COUNT <= LP_METRIC_COUNT, "a verdict has room for a sweep's limits");

static double remoteness(const lp_light *light) {
    const lp_vec3 position = lp_light_position(light);
    return lp_bounds_reach((lp_bounds){position, position});
}

bool lp_list_swept_lights(lp_arena *arena, const size_t *only, bool joins_alike, lp_sweep_report *report,
                          lp_error *error) {
    const lp_light *lights = report->scene->lights;
    const size_t first = only ? *only : 0;
    const size_t end = only ? *only + 1 : report->scene->light_count;
    size_t *sets = LP_NEW(arena, size_t, end, error);
    size_t *others = LP_NEW(arena, size_t, end, error);
    if (!sets || !others || !(report->lights = LP_NEW(arena, lp_swept_light, end - first, error))) {
        return false;
    }
    for (size_t i = first; i < end; i++) {
        size_t set = joins_alike ? 0 : report->count;
        while (set < report->count && !lp_are_lights_alike(&lights[i], &lights[report->lights[set].index])) {
            set++;
        }
        lp_swept_light *swept = &report->lights[sets[i] = set];
        const bool is_new = set == report->count;
        swept->index = is_new || remoteness(&lights[i]) > remoteness(&lights[swept->index]) ? i : swept->index;
        swept->alike_count += !is_new;
        report->count += is_new;
    }
    for (lp_swept_light *swept = report->lights; swept < report->lights + report->count; swept++) {
        swept->alike = others;
        others += swept->alike_count;
        swept->alike_count = 0;
    }
    for (size_t i = first; i < end; i++) {
        lp_swept_light *swept = &report->lights[sets[i]];
        if (i != swept->index) {
            swept->alike[swept->alike_count++] = i;
        }
    }
    return true;
}

static void judge(const lp_limits *limits, lp_sweep_report *report) {
    lp_verdict *verdict = &report->verdict;
    verdict->limits = *limits;
    for (lp_sweep_metric metric = 0; metric < LP_SWEEP_METRIC_COUNT; metric++) {
        for (size_t i = 0; i < report->count; i++) {
            const bool is_worse =
                fabs(report->lights[i].result->metrics[metric]) > fabs(lp_worst_of_sweeps(report, metric));
            report->worst[metric] = is_worse ? i : report->worst[metric];
        }
        const double value = lp_worst_of_sweeps(report, metric);
        if (limits->is_set[metric] && !(fabs(value) <= limits->most[metric])) {
            snprintf(verdict->failures[verdict->failure_count++], sizeof *verdict->failures,
                     "%s is %.6g, past the limit of %g, for %.100s", LP_SWEEP_METRIC_NAMES[metric], value,
                     limits->most[metric], report->lights[report->worst[metric]].result->space.light->name);
        }
    }
}

bool lp_sweep_lights(lp_arena *arena, const lp_sweep_plan *plan, const lp_limits *limits, const lp_control *control,
                     lp_sweep_report *report, lp_error *error) {
    const lp_bounds extent = lp_scene_bounds(report->scene);
    lp_sweep_result *results = LP_NEW(arena, lp_sweep_result, report->count, error);
    if (!results) {
        return false;
    }
    const lp_error blank = *error;
    atomic_size_t failed = report->count; /* the first, whatever the threads' order */
    atomic_size_t done = 0;
#pragma omp parallel for schedule(dynamic) num_threads(plan->settings.threads) if (report->count > 1)
    for (size_t i = 0; i < report->count; i++) {
        lp_arena scratch = {0};
        lp_error own = blank;
        lp_scene alone = *report->scene;
        report->lights[i].result = &results[i];
        if (i < failed && !(lp_isolate_light(&scratch, extent, report->lights[i].index, &alone, &own) &&
                            lp_sweep_light(&alone, plan, control, &results[i], &own))) {
#pragma omp critical(lp_sweep_failure)
            if (i < failed) {
                failed = i;
                *error = own;
            }
        }
        lp_release_arena(&scratch);
        const double share = (double)++done / (double)report->count;
        if (control->report_progress && omp_get_thread_num() == 0) {
            control->report_progress(control->context, share);
        }
    }
    if (failed == report->count) {
        judge(limits, report);
    }
    return failed == report->count;
}

lp_sweep_text lp_write_sensor(const lp_sweep_space *space, const lp_sweep_place *place) {
    const lp_sensor sensor = lp_place_sensor(space, place);
    lp_sweep_text line;
    snprintf(line.text, sizeof line.text, "%.15g %.15g %.15g %.15g %.15g %.15g", sensor.position.x, sensor.position.y,
             sensor.position.z, sensor.direction.x, sensor.direction.y, sensor.direction.z);
    return line;
}

lp_sweep_text lp_write_rounded(double value) {
    lp_sweep_text number;
    snprintf(number.text, sizeof number.text, fabs(value) >= 999.5 && fabs(value) < 1e7 ? "%.0f" : "%.3g", value + 0.0);
    return number;
}

lp_sweep_text lp_write_box(const lp_sweep_space *space, const lp_sweep_box *box, lp_sweep_axis but) {
    static const char *const TAILS[] = {" m", "° off the axis", "° of incidence"};
    lp_sweep_text words = {""};
    for (lp_sweep_axis axis = 0; axis < LP_AXIS_COUNT; axis++) {
        const size_t used = strlen(words.text);
        if (axis != but && !lp_spans_axis(space, box, axis)) {
            snprintf(words.text + used, sizeof words.text - used, "%s%.12s to %.12s%s", used ? ", " : "",
                     lp_write_rounded(box->along[axis].low).text, lp_write_rounded(box->along[axis].high).text,
                     TAILS[axis]);
        }
    }
    return words;
}
