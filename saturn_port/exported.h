/* What `lightproof export` defines. To link several exports, compile each with -Dsp_exported=another_name. */
#pragma once

#include "screen.h"

typedef struct sp_export {
    sp_scene scene;
    sp_screen screen;
    const char *const *material_names; /* in the order of the scene's materials */
    const char *const *light_names;    /* and of its lights */
} sp_export;

extern const sp_export sp_exported; /* scene.c */
