/* Point lights for static meshes, through the VDP1's gouraud tables. There is a call for each one of Jo Engine's
 * light.h.
 *
 * A light adds strength/16 x intensity/256 x colour/255 x |n.l| x cone x R^2 / (R^2 + d^2) steps to a corner's baked
 * colour, and nothing past 4 R. The sum is rounded once, and stops at 31. Only sp_gouraud_update and sp_gouraud_clear
 * light anything or touch the VDP1. A call with an id that is no light's does nothing. */
#pragma once

#include "gouraud_state.h"

/* Declares the memory for meshes with so many polygons and sites in all. A site is a point as it is shared by the
 * corners that have one normal and one baked colour: an n x n grid has (n + 1)^2, and no polygon needs more than four.
 */
#define SP_GOURAUD_MEMORY(name, polygon_count, site_count)                                                             \
    static _Alignas(16) sp_gouraud_table name##_tables[polygon_count];                                                 \
    static int16_t name##_links[4 * (polygon_count)];                                                                  \
    static _Alignas(16) sp_gouraud_site name##_sites[site_count];                                                      \
    static sp_gouraud_place name##_places[site_count];                                                                 \
    static int16_t name##_gains[SP_GOURAUD_MAX_LIGHTS * (site_count)];                                                 \
    static const sp_gouraud_memory name = {polygon_count, site_count,    name##_tables, name##_links,                  \
                                           name##_sites,  name##_places, name##_gains}

/* Begins with no lights and no meshes. `context` is handed to `upload` and to the occlusion test. */
void sp_gouraud_start(sp_gouraud *gouraud, const sp_gouraud_memory *memory, sp_gouraud_upload *upload, void *context);

/* Returns the light's id, or -1 if there are too many. It is halved at `radius`, which is held to SP_WORLD_LIMIT, and
 * `strength` is held from 0 to SP_GOURAUD_MAX_STRENGTH. It begins as a bulb: on, sampled, with shadows, at 256. */
int sp_gouraud_add_light(sp_gouraud *gouraud, const sp_point *position, uint8_t red, uint8_t green, uint8_t blue,
                         sp_fixed radius, int strength);

/* Cheap: no light is computed again. The intensity is held from 0 to 256. */
void sp_gouraud_set_intensity(sp_gouraud *gouraud, int id, int intensity);
void sp_gouraud_set_color(sp_gouraud *gouraud, int id, uint8_t red, uint8_t green, uint8_t blue);
void sp_gouraud_enable_light(sp_gouraud *gouraud, int id, bool is_on);
void sp_gouraud_enable(sp_gouraud *gouraud, bool is_on);
void sp_gouraud_set_sampled(sp_gouraud *gouraud, int id, bool is_sampled);

/* Costly: the light is computed again on each mesh in its reach, once it is on and the mesh is seen. */
void sp_gouraud_set_position(sp_gouraud *gouraud, int id, const sp_point *position);
void sp_gouraud_set_shadows(sp_gouraud *gouraud, int id, bool has_shadows);

/* `degrees` is the whole cone's, held from 1/16 to 360. The light is full within 3/4 of that, and then falls linearly
 * in the cosine. The direction has any length up to SP_WORLD_LIMIT; a null or zero one makes a bulb. */
void sp_gouraud_set_spot(sp_gouraud *gouraud, int id, const sp_vector *direction, sp_fixed degrees);

/* Null for no shadows. Call it again when a door moves: every light with shadows is then computed again. */
void sp_gouraud_set_occlusion(sp_gouraud *gouraud, sp_gouraud_occlusion *is_blocked);

/* Reads the baked colours, gives each polygon a table of its own, and sets `first_table`. The mesh and its points must
 * stay until sp_gouraud_clear. Returns false, having changed nothing, if it passes a limit or the memory. */
bool sp_gouraud_add_mesh(sp_gouraud *gouraud, sp_gouraud_mesh *mesh);

/* A mesh that is not seen costs nothing, and catches up when it is seen again. It begins as seen. */
void sp_gouraud_set_mesh_seen(sp_gouraud *gouraud, const sp_gouraud_mesh *mesh, bool is_seen);

/* Once a frame, before drawing: brings the seen meshes up to date, and uploads one run of tables for each that changed.
 */
void sp_gouraud_update(sp_gouraud *gouraud);

/* The steps of red, green and blue that the sampled lights add to something that faces each of them. Not clamped. */
void sp_gouraud_sample(const sp_gouraud *gouraud, const sp_point *position, int steps[3]);

/* Uploads the baked colours of every mesh, seen or not, then forgets the lights and the meshes. */
void sp_gouraud_clear(sp_gouraud *gouraud);
