/* lightproof_measure */
#include "library/scene.h"
#include "scene/loader.h"

static bool take_sensor(const lightproof_sensor *given, lp_sensor *sensor, lp_error *error) {
    for (int i = 0; i < 6; i++) {
        const double number = i < 3 ? given->position[i] : given->direction[i - 3];
        if (!(fabs(number) <= LP_MAX_COORDINATE)) {
            return LP_FAIL(error, "%s[%d] is %g; it must be within %g of 0", i < 3 ? "position" : "direction", i % 3,
                           number, LP_MAX_COORDINATE);
        }
    }
    *sensor = (lp_sensor){{given->position[0], given->position[1], given->position[2]},
                          {given->direction[0], given->direction[1], given->direction[2]}};
    return isnormal(lp_vec3_dot(sensor->direction, sensor->direction)) ||
           LP_FAIL(error, "the direction is zero; it must point the way that the sensor faces");
}

static bool measure(lp_call *call, const lp_job *job, const lightproof_sensor given[], size_t count,
                    lightproof_reading results[]) {
    lp_error *error = &call->error;
    lp_sensor *sensors = LP_NEW(&call->scratch, lp_sensor, count, error);
    lp_reading *readings = LP_NEW(&call->scratch, lp_reading, count, error);
    if (!sensors || !readings) {
        return false;
    }
    if (!given || !results) {
        return LP_FAIL(error, "the %s are null", given ? "readings" : "sensors");
    }
    for (size_t i = 0; i < count; i++) {
        if (!take_sensor(&given[i], &sensors[i], error)) {
            return LP_FAIL_IN(error, "sensors[%zu]", i);
        }
    }
    if (!lp_measure(&job->renderer, &call->control, sensors, count, readings, error)) {
        return LP_FAIL_IN(error, "%s", job->scene.files[0]);
    }
    size_t imprecise = 0;
    for (size_t i = 0; i < count && !call->is_stopped; i++) {
        const lp_rgb light = readings[i].value;
        const bool is_precise = readings[i].precision <= job->settings.precision && !readings[i].is_undersampled;
        results[i] = (lightproof_reading){
            {light.r, light.g, light.b}, lp_luminance(light), readings[i].standard_error, is_precise};
        imprecise += !is_precise;
    }
    if (imprecise) {
        lp_warn(error, "%zu of %zu sensors stopped short of precision %g; raise most_samples to go on", imprecise,
                count, job->settings.precision);
    }
    return true;
}

bool lightproof_measure(const lightproof_scene *scene, const lightproof_settings *settings,
                        const lightproof_sensor *sensors, size_t count, lightproof_reading *readings,
                        lightproof_messages *messages) {
    lp_call call;
    lp_begin_call(&call, messages);
    lp_job job;
    const bool is_done = lp_begin_job(&call, scene, settings, LP_FOR_SENSORS, &job) &&
                         (count == 0 || measure(&call, &job, sensors, count, readings));
    return lp_end_call(&call, lp_end_job(&call, &job, is_done));
}
