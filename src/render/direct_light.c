/* Light that comes straight from the lights, one light at a time for the whole batch.
 *
 * Two strategies compete, weighted by Veach's power heuristic: a direction drawn from the light, and the one drawn from
 * the material. The second is left out where it cannot help: between a Lambertian surface and a light whose own
 * samples already have bounded weights. Lights are not in the geometry, so both end in a shadow ray. */
#include "render/radiance.h"
#include "render/shading.h"
#include "render/steadying.h"

enum {
    FIRST_EVERY_LIGHT_LIMIT = 128, /* a set that is larger is sampled through its tree */
    FIRST_EVERY_SHAPE_LIMIT = 32,  /* the same with emissive shapes, whose triangles differ far less than lamps do */
    LATER_EVERY_LIGHT_LIMIT = 2,   /* past the first surface, noise in direct light matters less than its cost */
    FIRST_TREE_SAMPLES = 4         /* halved at each surface, down to 1 */
};

/* How a set of lights is sampled at this depth. */
typedef struct light_pass {
    lp_batch *batch;
    const lp_light_set *set;
    bool has_rivals;
    int tree_samples; /* 0: every light once */
    uint32_t next_dimension;
    int packet; /* for visitors */
} light_pass;

/* Each lane may be for a different light. */
typedef struct light_sample {
    lp_arrival_lanes arrival;
    lp_floats clearance;
    lp_mask casts_shadows;
    lp_mask has_rival;
    lp_ints row; /* in an account */
} light_sample;

static void resolve_shadows(lp_batch *batch) {
    lp_shadow_queue *queue = &batch->shadows;
    if (queue->count > 0) {
        lp_show_rays(batch, true);
        lp_trace_shadows(&batch->world->tracer, queue->rays, queue->count, queue->coherence);
        if (batch->world->radiance.has_clear_surfaces) {
            lp_filter_shadows(batch);
        }
    }
    for (int i = 0; i < queue->count; i++) {
        lp_rgb_lanes *gathered = &batch->gathered[queue->packets[i]];
        const lp_rgb_lanes arrived = lp_keep3(~lp_is_blocked(&queue->rays[i]), queue->light[i]);
        *gathered = lp_add(*gathered, arrived);
        if (batch->account) {
            lp_enter_light(batch, queue->packets[i], LP_SHADOWED, &queue->rows[i], &arrived);
        }
        if (batch->detail) {
            lp_note_shares(batch, queue->packets[i], queue->light_number, &queue->light[i],
                           lp_is_blocked(&queue->rays[i]));
        }
    }
    queue->count = 0;
}

/* `reflected` is what the surface would give back, before the path's throughput. */
LP_INLINE void queue_shadows(const light_pass *pass, int packet, lp_mask lanes, const light_sample *sample,
                             lp_rgb_lanes reflected) {
    lp_batch *batch = pass->batch;
    const lp_rgb_lanes light = lp_multiply(reflected, batch->paths[packet].throughput);
    lanes &= lp_abs(lp_sum(light)) > 0; /* a plug-in's can be negative */
    if (!lp_any(lanes)) {
        return;
    }
    const lp_vertex_lanes *vertex = &batch->vertices[packet];
    const lp_arrival_lanes *arrival = &sample->arrival;
    lp_vec3_lanes origin = vertex->position;
    if (pass->set->kind == LP_TWO_SIDED_LIGHTS) {
        origin = lp_add(origin, lp_keep3(lp_dot(arrival->direction, vertex->through) > 0, vertex->through));
    }
    /* The ray ends just off the light, rather than just short of it, which would not do at a grazing angle. */
    const lp_floats clearance = sample->clearance + 8 * LP_ROUNDING * arrival->distance;
    const lp_vec3_lanes span =
        lp_add_scaled(lp_scale(arrival->direction, arrival->distance), arrival->normal, clearance);
    lp_shadow_queue *queue = &batch->shadows;
    lp_set_rays(&queue->rays[queue->count], lanes & sample->casts_shadows, origin, span, 1);
    queue->light[queue->count] = lp_keep3(lanes, light);
    queue->packets[queue->count] = packet;
    if (batch->account) {
        queue->rows[queue->count] = sample->row;
        lp_enter_light(batch, packet, LP_UNSHADOWED, &queue->rows[queue->count], &queue->light[queue->count]);
    }
    if (++queue->count == LP_BATCH_PACKETS) {
        resolve_shadows(batch);
    }
}

LP_INLINE lp_floats power_heuristic(lp_floats density, lp_floats rival_density) {
    const lp_floats ratio = rival_density / density;
    return 1 / (1 + ratio * ratio);
}

LP_INLINE void describe_emitter(const light_pass *pass, const lp_emitter *emitter, const lp_vertex_lanes *vertex,
                                light_sample *sample) {
    sample->clearance = lp_spread(emitter->clearance);
    sample->row = lp_spread_int((int32_t)emitter->number);
    sample->casts_shadows = lp_spread_int(-emitter->shadows);
    sample->has_rival = (vertex->is_peaked | -emitter->is_surface) & -(pass->has_rivals && emitter->model->look);
}

LP_INLINE void sample_emitter(const light_pass *pass, const lp_emitter *emitter, const lp_vertex_lanes *vertex,
                              const lp_vec2_lanes *random, light_sample *sample) {
    const lp_receiver_lanes receiver = lp_receiver_at(vertex);
    sample->arrival.density = lp_spread(0);
    emitter->model->sample(emitter->state, &receiver, random, &sample->arrival);
    describe_emitter(pass, emitter, vertex, sample);
}

/* `frequency` is how many samples each lane's light gets on average. */
LP_INLINE void shade(const light_pass *pass, int packet, lp_mask lanes, lp_ints lights, const light_sample *sample,
                     lp_floats frequency) {
    const lp_vertex_lanes *vertex = &pass->batch->vertices[packet];
    lanes &= lp_sum(sample->arrival.amount) > 0;
    if (!lp_any(lanes)) {
        return;
    }
    lp_vec3_lanes to_light = sample->arrival.direction;
    if (pass->set->kind == LP_TWO_SIDED_LIGHTS) {
        to_light = lp_fold_to_front(to_light, vertex->shading.normal);
    }
    lp_reflection_lanes reflection;
    lp_reflect(pass->batch->world, vertex, lanes, &to_light, &reflection);
    if (pass->batch->world->radiance.is_used) {
        lp_reflect_by_radiance(pass->batch, &(lp_incoming){packet, lanes, pass->set, lights, &sample->arrival},
                               &reflection);
    }
    lp_floats weight = 1 / frequency;
    if (lp_any(sample->has_rival)) {
        const lp_floats share = power_heuristic(sample->arrival.density * frequency, reflection.density);
        weight = lp_select(sample->has_rival, weight * share, weight);
    }
    queue_shadows(pass, packet, lanes, sample, lp_scale(lp_multiply(reflection.share, sample->arrival.amount), weight));
}

static void sample_one_light(light_pass *pass, const lp_emitter *emitter) {
    lp_batch *batch = pass->batch;
    const uint32_t dimension = pass->next_dimension++;
    batch->shadows.light_number = emitter->number;
    const bool is_steadied =
        emitter->steadier && batch->depth == 0 && !batch->world->radiance.is_used && !batch->account;
    lp_rgb_lanes corrections[LP_BATCH_PACKETS];
    lp_vec2_lanes random = {0};
    for (int packet = 0; packet < batch->packet_count; packet++) {
        const lp_vertex_lanes *vertex = &batch->vertices[packet];
        if (lp_any(vertex->is_active)) {
            random = emitter->model->look ? lp_draw_aim(batch, packet, dimension) : random;
            light_sample sample;
            sample_emitter(pass, emitter, vertex, &random, &sample);
            shade(pass, packet, vertex->is_active, lp_spread_int((int32_t)(emitter - pass->set->emitters)), &sample,
                  lp_spread(1));
            if (is_steadied) {
                corrections[packet] = lp_find_correction(batch, packet, emitter, &sample.arrival);
            }
        }
    }
    resolve_shadows(batch);
    if (is_steadied) {
        lp_gather_corrections(batch, emitter, corrections);
    }
}

static void shade_one_light(light_pass *pass, const lp_emitter *emitter) {
    lp_batch *batch = pass->batch;
    const uint32_t dimension = pass->next_dimension++;
    batch->shadows.light_number = emitter->number;
    light_sample samples[LP_BATCH_PACKETS];
    lp_vec3_lanes to_light[LP_BATCH_PACKETS];
    lp_rgb_lanes luminance[LP_BATCH_PACKETS];
    for (int packet = 0; packet < batch->packet_count; packet++) {
        const lp_vertex_lanes *vertex = &batch->vertices[packet];
        const lp_vec2_lanes random = emitter->model->look ? lp_draw_at(batch, packet, dimension) : (lp_vec2_lanes){0};
        const lp_arrival_lanes *arrival = &samples[packet].arrival;
        sample_emitter(pass, emitter, vertex, &random, &samples[packet]);
        /* Where the true light has no direction, a shader's is left as it is. */
        samples[packet].casts_shadows &= lp_length_squared(arrival->direction) * arrival->distance > 0;
        to_light[packet] = pass->set->kind == LP_TWO_SIDED_LIGHTS
                               ? lp_fold_to_front(arrival->direction, vertex->shading.normal)
                               : arrival->direction;
    }
    lp_run_shader(batch, emitter->shader, to_light, luminance);
    for (int packet = 0; packet < batch->packet_count; packet++) {
        queue_shadows(pass, packet, batch->vertices[packet].is_active, &samples[packet], luminance[packet]);
    }
    resolve_shadows(batch);
}

LP_INLINE lp_lobe_lanes lobe_at(const lp_vertex_lanes *vertex) {
    return (lp_lobe_lanes){lp_mirror(vertex->shading.to_viewer, vertex->shading.normal),
                           0.5F * vertex->lobe_angle * vertex->lobe_angle};
}

/* Each of a surface's samples chooses from its own stratum of the tree. */
static void sample_from_tree(light_pass *pass, int stratum) {
    lp_batch *batch = pass->batch;
    const uint32_t dimension = pass->next_dimension++;
    for (int packet = 0; packet < batch->packet_count; packet++) {
        const lp_vertex_lanes *vertex = &batch->vertices[packet];
        if (!lp_any(vertex->is_active)) {
            continue;
        }
        const lp_receiver_lanes receiver = lp_receiver_in_tree(pass->set, lp_receiver_at(vertex));
        const lp_lobe_lanes lobe = lobe_at(vertex);
        const lp_floats within = lp_draw_at(batch, packet, LP_DRAW_LIGHT_CHOICE).x;
        const lp_choice_lanes choice = lp_choose_light(&pass->set->tree, &receiver, &lobe, vertex->is_active,
                                                       ((float)stratum + within) / (float)pass->tree_samples);
        const lp_vec2_lanes random = pass->set->has_size ? lp_draw_at(batch, packet, dimension) : (lp_vec2_lanes){0};
        light_sample sample = {0};
        lp_mask remaining = choice.chance > 0;
        lp_mask group;
        for (int light; lp_take_group(choice.index, &remaining, &light, &group);) {
            light_sample part;
            sample_emitter(pass, &pass->set->emitters[light], vertex, &random, &part);
            lp_merge_rows(group, &part, &sample, sizeof sample);
        }
        shade(pass, packet, choice.chance > 0, choice.index, &sample, choice.chance * (float)pass->tree_samples);
    }
}

static void meet_light(void *context, int light, lp_mask lanes) {
    const light_pass *pass = context;
    const lp_emitter *emitter = &pass->set->emitters[light];
    const lp_vertex_lanes *vertex = &pass->batch->vertices[pass->packet];
    light_sample sample = {.arrival.direction = vertex->scatter.direction};
    describe_emitter(pass, emitter, vertex, &sample);
    lanes &= (sample.has_rival | lp_is_mirrored(vertex)) &
             emitter->model->look(emitter->state, &vertex->position, &sample.arrival);
    if (!lp_any(lanes)) {
        return;
    }
    const lp_receiver_lanes receiver = lp_receiver_at(vertex);
    lp_floats density = sample.arrival.density = emitter->model->density(emitter->state, &receiver, &sample.arrival);
    if (pass->tree_samples) {
        const lp_receiver_lanes in_tree = lp_receiver_in_tree(pass->set, receiver);
        const lp_lobe_lanes lobe = lobe_at(vertex);
        density *= lp_light_chance(&pass->set->tree, &in_tree, &lobe, lanes, light) * (float)pass->tree_samples;
    }
    const lp_floats weight = power_heuristic(vertex->scatter.density, density);
    const lp_rgb_lanes reflected =
        pass->batch->world->radiance.is_used
            ? lp_weigh_by_radiance(
                  pass->batch, &(lp_incoming){pass->packet, lanes, pass->set, lp_spread_int(light), &sample.arrival})
            : vertex->scatter.weight;
    queue_shadows(pass, pass->packet, lanes, &sample, lp_scale(lp_multiply(reflected, sample.arrival.amount), weight));
}

static void follow_material_samples(light_pass *pass) {
    for (pass->packet = 0; pass->packet < pass->batch->packet_count; pass->packet++) {
        const lp_vertex_lanes *vertex = &pass->batch->vertices[pass->packet];
        const lp_mask lanes = (vertex->is_peaked | -pass->set->has_surface) & (lp_sum(vertex->scatter.weight) > 0);
        if (lp_any(lanes)) {
            const lp_vec3_lanes origin = lp_receiver_in_tree(pass->set, lp_receiver_at(vertex)).position;
            lp_visit_lights_along(&pass->set->tree, &origin, &vertex->scatter.direction, lanes, meet_light, pass);
        }
    }
}

void lp_gather_direct_light(lp_batch *batch) {
    const bool is_plain = batch->world->settings.estimator == LP_PLAIN;
    const bool is_first = batch->depth == 0;
    batch->shadows.coherence = lp_coherence_of(batch);
    if (batch->account) {
        lp_enter_lights_seen(batch);
    }
    light_pass pass = {
        .batch = batch, .has_rivals = !is_plain && !batch->is_exact, .next_dimension = LP_DRAW_LIGHT_POINT};
    for (int kind = 0; kind < (is_first ? LP_LIGHT_KIND_COUNT : LP_TWO_SIDED_LIGHTS); kind++) {
        const lp_light_set *set = pass.set = &batch->world->sources.sets[kind];
        const size_t first_limit = (set->has_surface ? FIRST_EVERY_SHAPE_LIMIT : FIRST_EVERY_LIGHT_LIMIT) +
                                   (batch->account ? batch->world->scene->light_count : 0);
        const bool takes_all =
            is_plain || batch->is_exact || set->count <= (is_first ? first_limit : LATER_EVERY_LIGHT_LIMIT);
        pass.tree_samples = takes_all ? 0 : FIRST_TREE_SAMPLES >> (batch->depth < 2 ? batch->depth : 2);
        batch->effort += (size_t)batch->path_count * (takes_all ? set->count : 2 * (size_t)pass.tree_samples) *
                         (is_first ? LP_FIRST_LIGHT_EFFORT : LP_LATER_LIGHT_EFFORT);
        for (size_t i = 0; takes_all && i < set->count; i++) {
            if (batch->is_exact && set->emitters[i].model->look) {
                continue;
            }
            (set->emitters[i].shader ? shade_one_light : sample_one_light)(&pass, &set->emitters[i]);
        }
        batch->shadows.light_number = set->count == 1 ? set->emitters[0].number : LP_MANY_LIGHTS;
        for (int i = 0; i < pass.tree_samples; i++) {
            sample_from_tree(&pass, i);
        }
        if ((pass.has_rivals || batch->world->radiance.has_mirrors) && set->has_size) {
            follow_material_samples(&pass);
        }
        resolve_shadows(batch);
    }
}
