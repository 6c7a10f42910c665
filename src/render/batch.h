/* Paths that advance together, one stage at a time: intersect, scatter, light, compact, and again. */
#pragma once

#include "base/sequence.h"
#include "render/world.h"
#include "trace/surface.h"

enum {
    LP_BATCH_SIZE = LP_MOST_RAYS,
    LP_BATCH_PACKETS = LP_BATCH_SIZE / LP_LANE_COUNT
};

/* What each surface of a path draws from its sequence. The camera draws dimension 0. */
typedef enum lp_dimension {
    LP_DRAW_SCATTER = 1,
    LP_DRAW_SURVIVAL,
    LP_DRAW_LIGHT_CHOICE,
    LP_DRAW_LIGHT_POINT, /* and on from here, one for each light sample */
    LP_DIMENSIONS_PER_SURFACE = 1 << 16,
    LP_DRAW_SIDE_AND_MIRROR = LP_DIMENSIONS_PER_SURFACE - 1,
    LP_DRAW_PASSING = LP_DIMENSIONS_PER_SURFACE - 2 /* and down from here, one for each clear surface */
} lp_dimension;

/* What a path carries from one surface to the next. Every field is a row of 32-bit lanes, for compacting. */
typedef struct lp_path_lanes {
    lp_sequence_lanes sequence;
    lp_ints slot; /* where its light is added up */
    lp_rgb_lanes throughput;
    lp_vec3_lanes origin, direction;
} lp_path_lanes;

/* The surface that a path has reached. */
typedef struct lp_vertex_lanes {
    lp_mask is_active; /* it is there, and it reflects */
    lp_mask is_peaked;
    lp_floats lobe_angle; /* rad */
    lp_ints material;
    lp_vec3_lanes position;
    lp_vec3_lanes through; /* from the position to the surface's other side */
    lp_shading_lanes shading;
    struct {
        lp_mask is_aimed; /* at a glint */
        lp_vec3_lanes direction;
        lp_rgb_lanes weight; /* the share reflected over the density; 0 where nothing was drawn */
        lp_floats density;   /* the material's own; infinite for a mirror ray */
    } scatter;
} lp_vertex_lanes;

#define LP_MANY_LIGHTS SIZE_MAX

/* Shadow rays that wait to be traced, and the light that each brings if it gets through. */
typedef struct lp_shadow_queue {
    int count;
    lp_coherence coherence;
    size_t light_number; /* the emitter's, or LP_MANY_LIGHTS */
    int packets[LP_BATCH_PACKETS];
    lp_ray_lanes rays[LP_BATCH_PACKETS];
    lp_rgb_lanes light[LP_BATCH_PACKETS];
    lp_ints rows[LP_BATCH_PACKETS]; /* in the account, if there is one */
} lp_shadow_queue;

/* Shown a batch before its hits or its shadows are traced, from any thread. */
struct lp_batch;
typedef struct lp_ray_observer {
    void (*observe)(void *context, const struct lp_batch *batch, bool is_shadow); /* or null */
    void *context;
} lp_ray_observer;

typedef enum lp_light_part {
    LP_ALL_LIGHT,
    LP_DIRECT_LIGHT,
    LP_BOUNCED_LIGHT
} lp_light_part;

/* Rough costs for each path, which decide how work is shared out. Timings would make pictures unrepeatable. */
enum {
    LP_FIRST_HIT_EFFORT = 3,
    LP_FIRST_LIGHT_EFFORT = 2,
    LP_LATER_HIT_EFFORT = 10,
    LP_LATER_LIGHT_EFFORT = 6
};

typedef struct lp_batch {
    const lp_world *world;
    bool is_exact;           /* take every light that is a point and no other, so that nothing is random */
    lp_run_detail *detail;   /* or null */
    lp_account_row *account; /* or null */
    bool is_picture;         /* the paths drew their places in pixels */
    lp_light_part part;
    struct lp_sharing *sharing; /* null unless the paths come in teams */
    size_t effort;              /* so far, in the units above */
    lp_ray_observer observer;
    bool is_endless; /* a lit path never died out */
    int path_count, packet_count;
    int depth;              /* surfaces before this one */
    lp_rgb_lanes *gathered; /* at this surface, by packet */
    lp_path_lanes paths[LP_BATCH_PACKETS];
    lp_hit_lanes hits[LP_BATCH_PACKETS];
    lp_vertex_lanes vertices[LP_BATCH_PACKETS];
    lp_shadow_queue shadows;
    lp_rgb_lanes totals[LP_BATCH_PACKETS]; /* the results, by slot */
    lp_rgb_lanes bounced[LP_BATCH_PACKETS];
    int lit_depths[LP_BATCH_SIZE];                /* by slot: where a bounce last found light that mattered */
    lp_radiance_lanes radiance[LP_BATCH_PACKETS]; /* these two only where the world's plan uses Radiance's rules */
    lp_path_history histories[LP_BATCH_SIZE];     /* by slot */
} lp_batch;

/* Both follow the first `count` paths, whose sequences, origins and unit directions the caller has set, to their ends,
 * and leave the world's quantity in `totals`. For sensors the direction is the one they face, and the caller has also
 * set each vertex's `through`. */
void lp_follow_rays(lp_batch *batch, int count) LP_PER_LEVEL(lp_follow_rays);
void lp_follow_sensors(lp_batch *batch, int count) LP_PER_LEVEL(lp_follow_sensors);

/* Adds to `gathered` the light that comes straight from the lights. */
void lp_gather_direct_light(lp_batch *batch) LP_PER_LEVEL(lp_gather_direct_light);

/* Adds the lights that a packet of camera rays meets, and returns the lanes that one of them stops. */
lp_mask lp_show_lights(lp_batch *batch, int packet, lp_mask is_active) LP_PER_LEVEL(lp_show_lights);

/* To the first light or surface that each of those rays meets. */
lp_floats lp_distance_seen(const lp_batch *batch, int packet, lp_mask is_active) LP_PER_LEVEL(lp_distance_seen);

/* Adds an emissive shape that camera rays have met in `lanes`. `color` is its material's, with any texture. */
void lp_show_emissive_shape(lp_batch *batch, int packet, const lp_material *material, const lp_surface_lanes *surface,
                            lp_rgb_lanes color, lp_mask lanes) LP_PER_LEVEL(lp_show_emissive_shape);

/* These two fill in the batch's detail. */
void lp_note_sights(const lp_batch *batch, int packet, lp_mask is_stopped) LP_PER_LEVEL(lp_note_sights);
void lp_note_shares(const lp_batch *batch, int packet, size_t row, const lp_rgb_lanes *light, lp_mask is_blocked)
    LP_PER_LEVEL(lp_note_shares);

/* And these two its account: the second from `gathered`, while that holds only what the camera sees. */
void lp_enter_light(const lp_batch *batch, int packet, lp_shadowing shadowing, const lp_ints *rows,
                    const lp_rgb_lanes *light) LP_PER_LEVEL(lp_enter_light);
void lp_enter_lights_seen(const lp_batch *batch) LP_PER_LEVEL(lp_enter_lights_seen);

/* A sensor in world space, clear of any surface that it lies on. */
typedef struct lp_placed_sensor {
    lp_float3 position, direction;
    lp_float3 through; /* to the other side of that surface */
} lp_placed_sensor;

lp_placed_sensor lp_place_sensor(const lp_world *world, const lp_sensor *sensor) LP_PER_LEVEL(lp_place_sensor);

LP_INLINE void lp_start_at_sensor(lp_batch *batch, int slot, const lp_placed_sensor *sensor) {
    lp_set_lane(&batch->paths[slot / LP_LANE_COUNT].origin, slot % LP_LANE_COUNT, sensor->position);
    lp_set_lane(&batch->paths[slot / LP_LANE_COUNT].direction, slot % LP_LANE_COUNT, sensor->direction);
    lp_set_lane(&batch->vertices[slot / LP_LANE_COUNT].through, slot % LP_LANE_COUNT, sensor->through);
}

/* The sum of a run of any length, from the world's back end. */
lp_rgb lp_ask_backend(const lp_batch *batch, lp_run run) LP_PER_LEVEL(lp_ask_backend);

static inline lp_coherence lp_coherence_of(const lp_batch *batch) {
    return batch->depth == 0 ? LP_COHERENT : LP_SCATTERED;
}

static inline void lp_show_rays(const lp_batch *batch, bool is_shadow) {
    if (batch->observer.observe) {
        batch->observer.observe(batch->observer.context, batch, is_shadow);
    }
}

/* Scramblings of a pixel are independent; back ends know only number 0. */
LP_INLINE void lp_start_camera_paths(const lp_world *world, lp_ints column, lp_ints row, lp_ints scrambling,
                                     lp_ints sample, lp_path_lanes *paths) {
    const lp_bits seed = world->settings.seed + (lp_bits){0};
    const lp_bits key = lp_derive_key(seed, (lp_bits)(row << 16 | column)) ^ (lp_bits)scrambling * 0x6C8E9CF5U;
    paths->sequence = lp_start_sequence(key, sample);
    const lp_vec2_lanes within = world->scene->image.pixel_filter == LP_FILTER_BOX
                                     ? lp_draw_pair(paths->sequence, 0)
                                     : (lp_vec2_lanes){lp_spread(0.5F), lp_spread(0.5F)};
    lp_shoot_rays(&world->lens, column, row, within, &paths->origin, &paths->direction);
}

LP_INLINE lp_mask lp_lanes_in_use(const lp_batch *batch, int packet) {
    return packet * LP_LANE_COUNT + lp_lane_numbers() < batch->path_count;
}

LP_INLINE lp_mask lp_is_mirrored(const lp_vertex_lanes *vertex) {
    return vertex->scatter.density == INFINITY;
}

/* A two-sided light counts from behind as it would from the front. */
LP_INLINE lp_vec3_lanes lp_fold_to_front(lp_vec3_lanes to_light, lp_vec3_lanes normal) {
    return lp_add_scaled(to_light, normal, 2 * lp_positive(-lp_dot(to_light, normal)));
}

/* Copies some lanes of a struct whose every field is a row of 32-bit lanes. */
LP_INLINE void lp_merge_rows(lp_mask lanes, const void *part, void *whole, size_t size) {
    for (size_t row = 0; row < size; row += sizeof(lp_ints)) {
        lp_ints from;
        lp_ints to;
        memcpy(&from, (const char *)part + row, sizeof from);
        memcpy(&to, (const char *)whole + row, sizeof to);
        to = lp_select_ints(lanes, from, to);
        memcpy((char *)whole + row, &to, sizeof to);
    }
}

LP_INLINE lp_vec2_lanes lp_draw_at(const lp_batch *batch, int packet, uint32_t dimension) {
    return lp_draw_pair(batch->paths[packet].sequence, (uint32_t)batch->depth * LP_DIMENSIONS_PER_SURFACE + dimension);
}

/* For a direction or a point of a light. At the first surface it is evenly spread together with the place in the pixel,
 * which shadows' edges depend on as much. */
LP_INLINE lp_vec2_lanes lp_draw_aim(const lp_batch *batch, int packet, uint32_t dimension) {
    return batch->depth == 0 && batch->is_picture && batch->world->settings.estimator == LP_TUNED
               ? lp_draw_pair_with_first(batch->paths[packet].sequence, dimension)
               : lp_draw_at(batch, packet, dimension);
}

LP_INLINE lp_receiver_lanes lp_receiver_at(const lp_vertex_lanes *vertex) {
    return (lp_receiver_lanes){vertex->position, vertex->shading.normal};
}

/* A smooth normal can point a bounce into its own surface. A tilted sensor, though, does see the one under it. */
LP_INLINE lp_mask lp_is_buried(const lp_world *world, const lp_vertex_lanes *vertex, lp_vec3_lanes direction) {
    return (lp_dot(direction, vertex->through) > 0) & (vertex->material != world->sensor_material);
}

/* With which a bounce takes a direction, given the material's own. */
LP_INLINE lp_floats lp_bounce_density(const lp_world *world, const lp_vertex_lanes *vertex,
                                      const lp_vec3_lanes *direction, lp_floats own_density) {
    const lp_receiver_lanes receiver = lp_receiver_at(vertex);
    return world->glints.count > 0 ? lp_density_with_glints(&world->glints, &receiver, direction, own_density)
                                   : own_density;
}

/* For at least one lane, and undefined outside `lanes`. */
LP_INLINE void lp_reflect(const lp_world *world, const lp_vertex_lanes *vertex, lp_mask lanes,
                          const lp_vec3_lanes *to_light, lp_reflection_lanes *reflection) {
    int material = 0;
    lp_mask group;
    lp_take_group(vertex->material, &lanes, &material, &group);
    world->materials[material].evaluate(&world->materials[material], &vertex->shading, to_light, reflection);
    while (lp_take_group(vertex->material, &lanes, &material, &group)) {
        lp_reflection_lanes part;
        world->materials[material].evaluate(&world->materials[material], &vertex->shading, to_light, &part);
        reflection->share = lp_select3(group, part.share, reflection->share);
        reflection->density = lp_select(group, part.density, reflection->density);
    }
}

/* Adds the totals of the slots from `first` to just before `end`, in order. */
static inline lp_rgb lp_add_totals(lp_rgb sum, const lp_batch *batch, int first, int end) {
    for (unsigned slot = (unsigned)first; slot < (unsigned)end; slot++) {
        const lp_float3 total = lp_get_lane(&batch->totals[slot / LP_LANE_COUNT], (int)(slot % LP_LANE_COUNT));
        sum = lp_rgb_add(sum, (lp_rgb){total.x, total.y, total.z});
    }
    return sum;
}
