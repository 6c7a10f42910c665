/* The exported level on the VDP1. Its first lamp flickers and its last one moves. Both start away from where the scene
 * has them, and end there, so the last frame is right only if every change reached the VDP1. */
#include "machine.h"
#include "polygons.h"
#include "saturn_port/angle.h"
#include "saturn_port/gouraud_trace.h"
#include "video.h"
#include "view.h"

enum {
    FRAMES = 32
};

static const sp_level *const level = &sp_exported_level;
static sp_gouraud gouraud;

static void flicker(int frames_left) {
    const int dip = frames_left > 0 ? 16 + (int)(sp_derive_key((uint32_t)frames_left, 0) >> 25) : 0;
    sp_gouraud_set_intensity(&gouraud, 0, level->lamps[0].intensity * (256 - dip) / 256);
}

/* Along three quarters of a level circle. A light that moves in each frame does without shadows. */
static void move(int frames_left) {
    const int id = (int)level->lamp_count - 1;
    const sp_lamp *lamp = &level->lamps[id];
    const sp_frame ground = sp_frame_around(sp_exported.scene.up);
    const sp_pair turn = sp_on_circle(frames_left * (SP_TURN / FRAMES / 4 * 3));
    const sp_fixed radius = lamp->radius / 2;
    const sp_vector offset =
        sp_from_frame(&ground, (sp_vector){sp_scale(radius, turn.y), sp_scale(radius, turn.x) - radius, 0});
    const sp_point position = sp_confine(sp_add(lamp->position, offset), &(sp_overflows){{0}});
    sp_gouraud_set_position(&gouraud, id, &position);
    sp_gouraud_set_shadows(&gouraud, id, frames_left == 0 && lamp->has_shadows);
}

static uint64_t time_update(void) {
    const uint64_t start = count_cycles();
    sp_gouraud_update(&gouraud);
    wait_for_upload();
    return count_cycles() - start;
}

static void animate(void) {
    uint64_t flickering = 0;
    uint64_t moving = 0;
    for (int frames_left = FRAMES - 1; frames_left > 0; frames_left--) {
        flicker(frames_left);
        flickering += time_update();
        move(frames_left);
        moving += time_update();
        draw_frame();
    }
    report("A flicker of the first lamp", flickering / (FRAMES - 1));
    report("A move of the last lamp, without shadows", moving / (FRAMES - 1));
    flicker(0);
    time_update();
    move(0);
    report("Its move to its place in the scene", time_update());
}

void run_program(void) {
    start_video(POLYGONS);
    const uint64_t start = count_cycles();
    sp_gouraud_start(&gouraud, level->memory, upload_tables, (void *)&sp_exported.scene.geometry);
    sp_gouraud_set_occlusion(&gouraud, sp_gouraud_trace);
    for (size_t i = 0; i < level->mesh_count; i++) {
        sp_gouraud_add_mesh(&gouraud, &level->meshes[i]);
    }
    report("Adding the meshes", count_cycles() - start);
    for (size_t i = 0; i < level->lamp_count; i++) {
        sp_add_lamp(&gouraud, &level->lamps[i]);
    }
    if (level->lamp_count > 0) {
        flicker(FRAMES);
        move(FRAMES);
    }
    report("Lighting them for the first time", time_update());
    report("left out", show_level(level, &sp_exported.scene.camera));
    if (level->lamp_count > 0) {
        animate();
    }
    draw_frame();
}
