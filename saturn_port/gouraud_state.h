/* The data of the gouraud point lights: first what a game fills in, then what it only makes room for. */
#pragma once

#include "vector.h"

enum {
    SP_GOURAUD_MAX_LIGHTS = 8,
    SP_GOURAUD_MAX_MESHES = 64,
    SP_GOURAUD_MAX_POLYGONS = 8191,    /* in one mesh */
    SP_GOURAUD_DEFAULT_STRENGTH = 256, /* adds 16 steps */
    SP_GOURAUD_MAX_STRENGTH = 8000,
    SP_GOURAUD_FULL_INTENSITY = 256
};

/* As the VDP1 reads it. Each corner is 0x8000 | blue << 10 | green << 5 | red, and 16 leaves a texel as it is. */
typedef struct sp_gouraud_table {
    uint16_t corners[4];
} sp_gouraud_table;

typedef struct sp_gouraud_polygon {
    uint16_t points[4]; /* in order round it; a triangle repeats one */
    uint16_t baked;     /* which of the mesh's baked tables it has; polygons may share one */
} sp_gouraud_polygon;

typedef struct sp_gouraud_mesh {
    const sp_point *points; /* in the world */
    const sp_gouraud_polygon *polygons;
    const sp_gouraud_table *baked;
    size_t point_count, polygon_count;
    size_t first_table; /* set when it is added: draw polygon i with table first_table + i */
    size_t slot;        /* the library's */
} sp_gouraud_mesh;

/* Copies `count` staged tables to the VDP1, from its table number `first` on. They stay as they are until the next
 * update or clear, so a DMA transfer may still be running when this returns. */
typedef void sp_gouraud_upload(void *context, size_t first, const sp_gouraud_table *tables, size_t count);

/* Whether a ray from a light meets a wall within `reach`, which ends 1/256 short of the point that is lit. The
 * direction is Q16.16, with a length of 1. */
typedef bool sp_gouraud_occlusion(void *context, const sp_point *origin, const sp_vector *direction, sp_fixed reach);

/* One line of the SH-2's cache, with all that a change of intensity needs. */
typedef struct sp_gouraud_site {
    uint32_t sums[3];    /* Q12.20 steps: the baked colour, a half, and each light's gain times its level, exactly */
    uint16_t entry;      /* what its corners hold */
    int16_t last_corner; /* of the mesh's; `links` leads from it to the others */
} sp_gouraud_site;

typedef struct sp_gouraud_place {
    int16_t normal[3]; /* Q2.14 */
    uint16_t point;
} sp_gouraud_place;

/* SP_GOURAUD_MEMORY declares one. */
typedef struct sp_gouraud_memory {
    size_t polygon_count, site_count;
    sp_gouraud_table *tables; /* one for each polygon: the copy in work RAM */
    int16_t *links;           /* four for each polygon: the site's corner before this one, or -1 */
    sp_gouraud_site *sites;
    sp_gouraud_place *places; /* one for each site */
    int16_t *gains;           /* Q2.14, one for each site and light: facing x cone x falloff, or 0 in shadow */
} sp_gouraud_memory;

/* A ball about the origin, and the power of two that gives vectors within it all 32 bits. */
typedef struct sp_gouraud_ball {
    uint32_t radius, scale;
    uint32_t square; /* the top half of the scaled radius squared: from 2^28 to 2^30 */
} sp_gouraud_ball;

/* All that a gain depends on. */
typedef struct sp_gouraud_source {
    sp_point position;
    sp_gouraud_ball reach;
    bool is_spot, has_shadows;
    sp_vector axis;       /* Q3.29 */
    sp_gouraud_ball cone; /* about the tip of the axis, holding the directions that are lit */
    uint32_t ramp_width;  /* in the cone's squares */
    uint32_t ramp_slope;  /* 2^48 over that */
} sp_gouraud_source;

typedef struct sp_gouraud_light {
    sp_gouraud_source source;
    int strength, intensity;
    uint8_t color[3];
    bool is_on, is_sampled;
    int16_t levels[3]; /* Q10.6 steps at a gain of 1; 0 when it is off */
} sp_gouraud_light;

/* What one light has added to one mesh. */
typedef struct sp_gouraud_share {
    int16_t levels[3];
    int16_t first_site, end_site; /* its other gains are 0 */
} sp_gouraud_share;

typedef struct sp_gouraud_slot {
    const sp_gouraud_mesh *mesh;
    sp_point low, high;
    size_t first_site, site_count;
    int first_changed, last_changed; /* corners that await an upload; none if the first is the greater */
    unsigned moved, changed;         /* a bit for each light whose gains, or whose gains or levels, are out of date */
    bool is_seen;
    sp_gouraud_share shares[SP_GOURAUD_MAX_LIGHTS];
} sp_gouraud_slot;

typedef struct sp_gouraud {
    sp_gouraud_memory memory;
    sp_gouraud_upload *upload;
    sp_gouraud_occlusion *is_blocked;
    void *context;
    bool is_on;
    unsigned moved, changed; /* as a slot's, since the last update */
    int light_count;
    size_t mesh_count, polygon_count, site_count; /* in use */
    sp_gouraud_light lights[SP_GOURAUD_MAX_LIGHTS];
    sp_gouraud_slot slots[SP_GOURAUD_MAX_MESHES];
} sp_gouraud;
