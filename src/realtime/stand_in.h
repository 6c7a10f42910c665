/* The lights that a back end inside the engine puts in the place of the true ones: a game's, or a plug-in's. */
#pragma once

#include "light/lighting.h"
#include "realtime/shader.h"
#include "realtime/tally.h"

struct lightproof_plugin;

typedef struct lp_stand_in_order {
    const char *name;                       /* of the back end */
    const struct lightproof_plugin *plugin; /* null for the real-time models */
    const lp_scene *scene;
    const lp_tracer *tracer;
    bool reads_materials; /* the quantity is luminance */
    lp_tally *tally;
    lp_light_store *store;
} lp_stand_in_order;

/* An error names what the back end cannot express. */
bool lp_prepare_stand_ins(lp_arena *arena, const lp_stand_in_order *order, const lp_lighting *truth,
                          lp_lighting *stand_ins, lp_error *error) LP_PER_LEVEL(lp_prepare_stand_ins);

/* Each of these is given an emitter that is still the true light's. */

bool lp_prepare_realtime_omni(lp_light_workshop *workshop, const lp_scene *scene, const lp_light *light,
                              lp_emitter *emitter) LP_PER_LEVEL(lp_prepare_realtime_omni);

bool lp_prepare_realtime_rect(lp_light_workshop *workshop, const lp_light *light, lp_shader *shader)
    LP_PER_LEVEL(lp_prepare_realtime_rect);

struct lp_texel_list;
bool lp_prepare_plugin_shader(lp_light_workshop *workshop, struct lp_texel_list **tables,
                              const lp_stand_in_order *order, const lp_emitter *emitter, lp_shader *shader)
    LP_PER_LEVEL(lp_prepare_plugin_shader);
