/* Where a sweep can put a sensor: places around one light, and normals. */
#pragma once

#include "scene/scene.h"
#include "scene/sensors.h"

typedef enum lp_sweep_axis {
    LP_DISTANCE,  /* m, from the light's centre; for the sun and the sky, from the origin */
    LP_ANGLE,     /* degrees from the light's axis */
    LP_INCIDENCE, /* degrees between the normal and the way to the light's centre, the sun or the zenith */
    LP_AXIS_COUNT
} lp_sweep_axis;

enum {
    LP_MOST_BINS = 120,
    LP_ANGLE_BINS = 48,
    LP_INCIDENCE_BINS = 36,
    LP_WORLD_DIRECTIONS = 26 /* along the scene's axes, and their diagonals */
};

typedef struct lp_interval {
    double low, high;
} lp_interval;

typedef struct lp_sweep_box {
    lp_interval along[LP_AXIS_COUNT];
} lp_sweep_box;

/* An axis cut into bins. Each holds its upper edge. */
typedef struct lp_sweep_scale {
    int count;
    double edges[LP_MOST_BINS + 1];
} lp_sweep_scale;

typedef struct lp_sweep_place {
    double at[LP_AXIS_COUNT];
    double azimuth; /* degrees about the axis */
    double roll;    /* degrees: which way the normal leans */
} lp_sweep_place;

struct lightproof_plugin;

typedef struct lp_sweep_space {
    const lp_light *light;
    lp_vec3 center;
    const struct lightproof_plugin *plugin; /* or null. Sensors go only where its numbers can tell of them */
    lp_frame frame;                         /* z is the axis */
    bool is_distant;
    double spread; /* degrees from the axis, past which it is dark */
    lp_sweep_box whole;
    lp_sweep_scale scales[LP_AXIS_COUNT];
} lp_sweep_space;

/* The state of erand48, whose numbers are the same everywhere. */
typedef struct lp_dice {
    unsigned short state[3];
} lp_dice;

/* Of a scene with one light. Without `distances`, they run from very near to very far. None is inside a bulb, or
 * too near for a plug-in's numbers. */
bool lp_plan_sweep_space(const lp_scene *alone, const struct lightproof_plugin *plugin, lp_interval distances,
                         lp_sweep_space *space, lp_error *error);

int lp_find_bin(const lp_sweep_scale *scale, double value);
bool lp_box_holds(const lp_sweep_box *box, const lp_sweep_place *place);

/* Its numbers survive being printed with 15 digits. */
lp_sensor lp_place_sensor(const lp_sweep_space *space, const lp_sweep_place *place);

/* Displaced from that one as `beside` is from `place`, however little that is. */
lp_sensor lp_place_sensor_beside(const lp_sweep_space *space, const lp_sweep_place *place,
                                 const lp_sweep_place *beside);

/* Facing the light, from one of LP_WORLD_DIRECTIONS. */
lp_sweep_place lp_place_on_world_axis(const lp_sweep_space *space, double distance, int direction);

/* Anywhere within one bin of distances, and often on or just beside an edge of the light, an axis or the horizon. */
lp_sweep_place lp_draw_place(const lp_sweep_space *space, int bin, lp_dice *dice);

/* A step of any size from large to tiny, which stays in the box. */
lp_sweep_place lp_nudge_place(const lp_sweep_box *box, lp_sweep_place place, lp_dice *dice);
