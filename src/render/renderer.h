/* The engine: a scene made ready for rays, from which come pictures and sensor readings. */
#pragma once

#include <stdatomic.h>

#include "render/account.h"
#include "render/backend.h"

enum {
    LP_MAX_THREADS = 1024,
    LP_DEFAULT_SENSOR_SAMPLES = 1 << 24,
    /* Fewer are soon sampled, and by the code that makes pictures, so their readings vouch for it. */
    LP_FEWEST_EXACT_SENSORS = 64
};

typedef enum lp_cpu_level {
    LP_CPU_BASELINE,
    LP_CPU_AVX2,
    LP_CPU_AVX512
} lp_cpu_level;

typedef enum lp_quantity {
    LP_LUMINANCE,  /* cd/m2 along a ray */
    LP_ILLUMINANCE /* lux on a sensor, or on the surface that a camera ray meets */
} lp_quantity;

typedef enum lp_estimator {
    LP_TUNED,
    LP_PLAIN /* every light at every surface, rectangles by area, and no other strategy: slow, but hard to get wrong */
} lp_estimator;

typedef struct lp_settings {
    const lp_backend *backend; /* null for the reference. Any other computes direct light only */
    lp_cpu_level cpu_level;
    int threads;
    lp_estimator estimator;
    lp_quantity quantity;
    int samples; /* for each pixel; the most for a sensor */
    int bounces;
    uint32_t seed;
    double precision;  /* sensors: the standard error to aim for, as a share of the brightest channel */
    double time_limit; /* pictures: seconds, or infinity. Every pixel gets at least one sample */
} lp_settings;

/* How a caller follows and stops the work. Any part may be null. */
typedef struct lp_control {
    const atomic_bool *interrupt;
    void (*report_progress)(void *context, double share_done); /* called often, on the caller's own thread */
    void *context;
    const struct lp_ranks *ranks;   /* other processes that share the work */
    const struct lp_keeper *keeper; /* of a picture's checkpoints */
} lp_control;

static inline bool lp_is_interrupted(const lp_control *control) {
    return control->interrupt && *control->interrupt;
}

typedef struct lp_reading {
    lp_rgb value;
    double standard_error; /* of the value's luminance */
    double precision;      /* reached: the worst channel's standard error as a share of the brightest channel */
    int samples;           /* 1 if nothing was random */
    bool is_undersampled;  /* too few were allowed for that error to be trusted */
} lp_reading;

typedef struct lp_renderer {
    lp_cpu_level cpu_level;
    struct lp_world *world;
    const lp_scene *scene;
    const lp_backend *backend;
} lp_renderer;

/* The scene's own choices, on all cores and the best level that this CPU has. */
lp_settings lp_default_settings(const lp_scene *scene);
lp_cpu_level lp_best_cpu_level(void);

/* The scene must outlive the renderer. Release it whether or not this succeeds. */
bool lp_create_renderer(const lp_scene *scene, const lp_settings *settings, lp_renderer *renderer, lp_error *error);
void lp_release_renderer(lp_renderer *renderer);

/* After lp_show_frame. The shapes and their tree are kept, as is all that was made from textures that are the same. */
bool lp_refresh_lights(const lp_renderer *renderer, lp_error *error);

/* Fills a black image of the scene's size. If cut short, it holds the picture so far, and `samples_done` says how many
 * samples its pixels have on average. */
bool lp_render(const lp_renderer *renderer, const lp_control *control, lp_image *image, double *samples_done,
               lp_error *error);

/* The readings are unfinished if the work was interrupted. */
bool lp_measure(const lp_renderer *renderer, const lp_control *control, const lp_sensor sensors[], size_t count,
                lp_reading readings[], lp_error *error);

/* Samples of one pixel, light by light, from a back end or from the plain estimator without bounces. Threads may call
 * this at once, each with its own number below the settings' count. Returns the samples' sum. */
lp_rgb lp_trace_run(const lp_renderer *renderer, int thread, const lp_run *run, lp_run_detail *detail);

/* Adds to each row of an account, for the reference or a back end inside the engine. There must be no bounces. Threads
 * may call this as they do lp_trace_run. */
void lp_trace_account(const lp_renderer *renderer, int thread, const lp_account_run *run, lp_account_row account[]);

/* What a plug-in or a cal function has done wrong so far. lp_render and lp_measure end with this. */
bool lp_report_faults(const lp_renderer *renderer, lp_error *error);

/* What its functions take. */
void *lp_backend_state(const lp_renderer *renderer);
