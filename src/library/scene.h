/* A host's scene and settings, checked and put in the engine's terms. */
#pragma once

#include "library/call.h"

struct lightproof_scene {
    lp_scene scene;
};

typedef enum lp_purpose {
    LP_FOR_PICTURE,
    LP_FOR_SENSORS
} lp_purpose;

typedef struct lp_job {
    lp_scene scene; /* borrows the host's, at the size that was asked for */
    lp_settings settings;
    lp_backend plugin;
    lp_renderer renderer;
} lp_job;

/* Makes the renderer. End the job whether or not this succeeds. */
bool lp_begin_job(lp_call *call, const lightproof_scene *scene, const lightproof_settings *settings, lp_purpose purpose,
                  lp_job *job);

/* Fails if the work did, or if the host stopped it. */
bool lp_end_job(lp_call *call, lp_job *job, bool is_done);
