/* The lights' settings. Each call only notes what is out of date, for the next update. */
#include "gouraud.h"

#include "gouraud_gain.h"

void sp_gouraud_start(sp_gouraud *gouraud, const sp_gouraud_memory *memory, sp_gouraud_upload *upload, void *context) {
    gouraud->memory = *memory;
    gouraud->upload = upload;
    gouraud->is_blocked = NULL;
    gouraud->context = context;
    gouraud->is_on = true;
    gouraud->moved = gouraud->changed = 0;
    gouraud->light_count = 0;
    gouraud->mesh_count = gouraud->polygon_count = gouraud->site_count = 0;
}

static int32_t hold(int32_t value, int32_t least, int32_t most) {
    return value < least ? least : value > most ? most : value;
}

static bool is_light(const sp_gouraud *gouraud, int id) {
    return id >= 0 && id < gouraud->light_count;
}

static void set_levels(sp_gouraud *gouraud, int id) {
    enum {
        DIVISOR = 16 * SP_GOURAUD_FULL_INTENSITY * 255 >> SP_LEVEL_BITS
    };
    sp_gouraud_light *light = &gouraud->lights[id];
    const uint32_t amount = gouraud->is_on && light->is_on ? (uint32_t)(light->strength * light->intensity) : 0;
    for (int i = 0; i < 3; i++) {
        light->levels[i] = (int16_t)((amount * light->color[i] + DIVISOR / 2) / DIVISOR);
    }
    gouraud->changed |= 1U << id;
}

static void mark_moved(sp_gouraud *gouraud, int id) {
    gouraud->moved |= 1U << id;
}

int sp_gouraud_add_light(sp_gouraud *gouraud, const sp_point *position, uint8_t red, uint8_t green, uint8_t blue,
                         sp_fixed radius, int strength) {
    if (gouraud->light_count == SP_GOURAUD_MAX_LIGHTS) {
        return -1;
    }
    const int id = gouraud->light_count++;
    sp_gouraud_light *light = &gouraud->lights[id];
    light->source.position = *position;
    light->source.reach = sp_make_ball(4 * hold(radius, 1, SP_WORLD_LIMIT));
    light->source.is_spot = false;
    light->source.has_shadows = light->is_on = light->is_sampled = true;
    light->strength = hold(strength, 0, SP_GOURAUD_MAX_STRENGTH);
    light->intensity = SP_GOURAUD_FULL_INTENSITY;
    sp_gouraud_set_color(gouraud, id, red, green, blue);
    mark_moved(gouraud, id);
    return id;
}

void sp_gouraud_set_intensity(sp_gouraud *gouraud, int id, int intensity) {
    if (is_light(gouraud, id)) {
        gouraud->lights[id].intensity = hold(intensity, 0, SP_GOURAUD_FULL_INTENSITY);
        set_levels(gouraud, id);
    }
}

void sp_gouraud_set_color(sp_gouraud *gouraud, int id, uint8_t red, uint8_t green, uint8_t blue) {
    if (is_light(gouraud, id)) {
        uint8_t *color = gouraud->lights[id].color;
        color[0] = red, color[1] = green, color[2] = blue;
        set_levels(gouraud, id);
    }
}

void sp_gouraud_enable_light(sp_gouraud *gouraud, int id, bool is_on) {
    if (is_light(gouraud, id)) {
        gouraud->lights[id].is_on = is_on;
        set_levels(gouraud, id);
    }
}

void sp_gouraud_enable(sp_gouraud *gouraud, bool is_on) {
    gouraud->is_on = is_on;
    for (int id = 0; id < gouraud->light_count; id++) {
        set_levels(gouraud, id);
    }
}

void sp_gouraud_set_sampled(sp_gouraud *gouraud, int id, bool is_sampled) {
    if (is_light(gouraud, id)) {
        gouraud->lights[id].is_sampled = is_sampled;
    }
}

void sp_gouraud_set_position(sp_gouraud *gouraud, int id, const sp_point *position) {
    if (is_light(gouraud, id)) {
        gouraud->lights[id].source.position = *position;
        mark_moved(gouraud, id);
    }
}

void sp_gouraud_set_shadows(sp_gouraud *gouraud, int id, bool has_shadows) {
    if (is_light(gouraud, id) && gouraud->lights[id].source.has_shadows != has_shadows) {
        gouraud->lights[id].source.has_shadows = has_shadows;
        mark_moved(gouraud, id);
    }
}

void sp_gouraud_set_spot(sp_gouraud *gouraud, int id, const sp_vector *direction, sp_fixed degrees) {
    if (is_light(gouraud, id)) {
        sp_shape_cone(&gouraud->lights[id].source, direction, degrees);
        mark_moved(gouraud, id);
    }
}

void sp_gouraud_set_occlusion(sp_gouraud *gouraud, sp_gouraud_occlusion *is_blocked) {
    gouraud->is_blocked = is_blocked;
    for (int id = 0; id < gouraud->light_count; id++) {
        if (gouraud->lights[id].source.has_shadows) {
            mark_moved(gouraud, id);
        }
    }
}

void sp_gouraud_sample(const sp_gouraud *gouraud, const sp_point *position, int steps[3]) {
    uint32_t sums[3] = {0, 0, 0};
    for (int id = 0; id < gouraud->light_count; id++) {
        const sp_gouraud_light *light = &gouraud->lights[id];
        if (light->is_sampled && sp_is_shining(light)) {
            const int gain = sp_find_facing_gain(gouraud, &light->source, position);
            for (int i = 0; i < 3; i++) {
                sums[i] += (uint32_t)(gain * light->levels[i]);
            }
        }
    }
    for (int i = 0; i < 3; i++) {
        steps[i] = (int)((sums[i] + (1U << (SP_SUM_BITS - 1))) >> SP_SUM_BITS);
    }
}
