/* Times each of Embree's calls on the very rays that the renderer makes for a scene, and nothing else.
 *
 * usage: embree_alone SCENE SAMPLES
 * Prints JSON: the seconds that each call needs for all camera rays and for all shadow rays, on one thread. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "render/world.h"
#include "trace/embree.h"

enum {
    RAY_ROWS = sizeof(lp_ray_lanes) / sizeof(lp_floats),
    HIT_ROWS = sizeof(lp_hit_lanes) / sizeof(lp_floats),
    REACH_ROW = offsetof(lp_ray_lanes, reach) / sizeof(lp_floats),
    MOST_RAYS = 4096
};

typedef struct method {
    const char *name;
    int width;
    bool is_coherent, is_stream;
} method;

static const method METHODS[] = {
    {"1", 1, false, false},
    {"4", 4, false, false},
    {"4 coherent", 4, true, false},
    {"8", 8, false, false},
    {"8 coherent", 8, true, false},
    {"16", 16, false, false},
    {"16 coherent", 16, true, false},
#ifdef LP_EMBREE_HAS_STREAMS
    {"stream of 8", 8, false, true},
    {"stream of 8 coherent", 8, true, true},
    {"stream of 16 coherent", 16, true, true},
#endif
};

typedef struct trial {
    const method *method;
    double seconds[2]; /* camera rays, shadow rays */
    _Alignas(64) float rays[MOST_RAYS * HIT_ROWS];
    _Alignas(64) int is_traced[MOST_RAYS];
} trial;

/* Copies the rays that are traced into full packets of the method's width, and returns how many those are. */
static int repack(trial *run, const float *rays, int packet_count, int rows) {
    const int width = run->method->width;
    int count = 0;
    for (int i = 0; i < packet_count * LP_LANE_COUNT || count % width != 0; i++) {
        const bool is_padding = i >= packet_count * LP_LANE_COUNT;
        const float *from = is_padding ? rays : &rays[i / LP_LANE_COUNT * rows * LP_LANE_COUNT + i % LP_LANE_COUNT];
        float *to = &run->rays[count / width * rows * width + count % width];
        if (is_padding || from[REACH_ROW * LP_LANE_COUNT] >= 0) {
            for (int row = 0; row < rows; row++) {
                to[row * width] = is_padding && row == REACH_ROW ? -1 : from[row * LP_LANE_COUNT];
            }
            run->is_traced[count++] = is_padding ? 0 : -1;
        }
    }
    return count / width;
}

#define TRACE_PACKET(call, options)                                                                                    \
    (width == 1   ? call##1(scene, LP_QUERY(options, rays))                                                            \
     : width == 4 ? call##4(is_traced, scene, LP_QUERY(options, rays))                                                 \
     : width == 8 ? call##8(is_traced, scene, LP_QUERY(options, rays))                                                 \
                  : call##16(is_traced, scene, LP_QUERY(options, rays)))

static void trace(trial *run, RTCScene scene, bool is_shadow, int packet_count) {
    const int width = run->method->width;
    const int floats = width * (is_shadow ? RAY_ROWS : HIT_ROWS);
    lp_intersect_options intersect;
    lp_occlude_options occlude;
    lp_set_query_options(&intersect, &occlude, run->method->is_coherent);
#ifdef LP_EMBREE_HAS_STREAMS
    if (run->method->is_stream) {
        const size_t stride = (size_t)floats * sizeof(float);
        is_shadow
            ? rtcOccludedNM(scene, LP_QUERY(&occlude, run->rays), (unsigned)width, (unsigned)packet_count, stride)
            : rtcIntersectNM(scene, LP_QUERY(&intersect, run->rays), (unsigned)width, (unsigned)packet_count, stride);
        return;
    }
#endif
    for (int i = 0; i < packet_count; i++) {
        float *rays = &run->rays[i * floats];
        const int *is_traced = &run->is_traced[i * width];
        is_shadow ? TRACE_PACKET(rtcOccluded, &occlude) : TRACE_PACKET(rtcIntersect, &intersect);
    }
}

/* Runs before the renderer traces the batch, so the tree is no warmer in the cache than the renderer finds it. */
static void observe(void *context, void *scene, const lp_hit_lanes *hits, const lp_ray_lanes *shadows,
                    int packet_count) {
    trial *run = context;
    const int count = shadows ? repack(run, (const float *)shadows, packet_count, RAY_ROWS)
                              : repack(run, (const float *)hits, packet_count, HIT_ROWS);
    const double start = omp_get_wtime();
    trace(run, scene, shadows != NULL, count);
    run->seconds[shadows != NULL] += omp_get_wtime() - start;
}

static bool time_methods(const lp_renderer *renderer, lp_image *image, lp_error *error) {
    static trial run;
    renderer->world->tracer.observer = (lp_ray_observer){observe, &run};
    for (size_t i = 0; i < LP_COUNT_OF(METHODS); i++) {
        run.method = &METHODS[i];
        run.seconds[0] = run.seconds[1] = 0;
        double samples;
        if (!lp_render(renderer, &(lp_control){0}, image, &samples, error)) {
            return false;
        }
        printf("%c\"%s\": {\"camera\": %.6f, \"shadow\": %.6f}\n", i ? ',' : '{', METHODS[i].name, run.seconds[0],
               run.seconds[1]);
    }
    puts("}");
    return true;
}

int main(int count, char *words[]) {
    lp_error error = {.message = "usage: embree_alone SCENE SAMPLES"};
    lp_scene scene = {0};
    lp_renderer renderer = {0};
    lp_image image;
    bool is_done = count == 3 && lp_load_scene(words[1], &scene, &error) &&
                   lp_create_image(&scene.arena, scene.image.width, scene.image.height, &image, &error);
    if (is_done) {
        lp_settings settings = lp_default_settings(&scene);
        settings.threads = 1;
        settings.bounces = 0;
        settings.samples = atoi(words[2]);
        is_done = lp_create_renderer(&scene, &settings, &renderer, &error) && time_methods(&renderer, &image, &error);
    }
    if (!is_done) {
        fprintf(stderr, "%s\n", error.message);
    }
    lp_release_renderer(&renderer);
    lp_release_scene(&scene);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
