#include "render/exact_light.h"

enum {
    MOST_LIGHTS = 1024,
    MOST_CUTS = 4,
    SAMPLES_PER_BEAM = 1 << 14 /* that take about as long as one that is nearly too wide */
};

/* Of a light. Triangles that share an edge leave a sliver of rounding error between them. */
static const double SLIVER_SHARE = 1e-9;
static const double BOUNDARY_ROUNDING = 1e-14; /* sr for each radian: what is left of a sum that should be 0 */
static const lp_vec3 AXIS = {0, 0, 1};

/* The integral of direction x its change along the great circle between two directions. */
static lp_vec3 along_edge(lp_vec3 from, lp_vec3 to) {
    const lp_vec3 pole = lp_vec3_cross(from, lp_vec3_subtract(to, from));
    const double sine = lp_vec3_length(pole);
    return lp_vec3_scale(pole, sine > 0 ? atan2(sine, lp_vec3_dot(from, to)) / sine : 0);
}

/* The same along the rim of a round light, between the places nearest to two points that lie outside it. */
static lp_vec3 along_rim(double radius, lp_vec3 from, lp_vec3 to) {
    const lp_vec3 start = lp_vec3_normalize(lp_vec3_reject(from, AXIS));
    const lp_vec3 end = lp_vec3_normalize(lp_vec3_reject(to, AXIS));
    const double turn = atan2(lp_vec3_dot(AXIS, lp_vec3_cross(start, end)), lp_vec3_dot(start, end));
    const lp_vec3 sideways = lp_vec3_cross(AXIS, lp_vec3_subtract(end, start));
    return lp_vec3_scale(lp_vec3_add_scaled(sideways, AXIS, radius * turn), radius / (1 + radius * radius));
}

/* Where an edge leaves a round light, the boundary follows the rim instead. */
static lp_vec3 along_boundary(double rim_radius, lp_vec3 from, lp_vec3 to) {
    const lp_vec3 step = lp_vec3_subtract(to, from);
    const double length_squared = lp_vec3_dot(step, step);
    if (rim_radius == 0 || length_squared == 0) {
        return along_edge(from, to);
    }
    const lp_vec3 start = lp_vec3_reject(from, AXIS);
    const double middle = -lp_vec3_dot(start, step) / length_squared;
    const lp_vec3 closest = lp_vec3_add_scaled(start, step, middle);
    const double half_chord = sqrt(fmax(rim_radius * rim_radius - lp_vec3_dot(closest, closest), 0) / length_squared);
    const double enters = fmin(fmax(middle - half_chord, 0), 1);
    const double leaves = fmin(fmax(middle + half_chord, 0), 1);
    const lp_vec3 entry = lp_vec3_add_scaled(from, step, enters);
    const lp_vec3 exit = lp_vec3_add_scaled(from, step, leaves);
    lp_vec3 sum = along_edge(entry, exit);
    sum = enters > 0 ? lp_vec3_add(sum, along_rim(rim_radius, from, entry)) : sum;
    return leaves < 1 ? lp_vec3_add(sum, along_rim(rim_radius, exit, to)) : sum;
}

/* In steradians, each weighted by the receiver's cosine. All is in the beam's frame. */
static double projected_solid_angle(double rim_radius, const lp_sweep *seen, lp_vec3 normal) {
    lp_vec3 sum = {0};
    for (const lp_trapezoid *gap = seen->gaps; gap < seen->gaps + seen->gap_count; gap++) {
        const lp_vec3 corners[4] = {{gap->left[0], gap->y[0], 1},
                                    {gap->right[0], gap->y[0], 1},
                                    {gap->right[1], gap->y[1], 1},
                                    {gap->left[1], gap->y[1], 1}};
        for (int i = 0; i < 4; i++) {
            sum = lp_vec3_add(sum, along_boundary(rim_radius, corners[i], corners[(i + 1) % 4]));
        }
    }
    return lp_vec3_dot(normal, sum) / 2;
}

static double whole_solid_angle(double rim_radius, const lp_beam *beam, lp_vec3 normal) {
    lp_vec3 sum = {0};
    for (int i = 0; i < beam->outline.count; i++) {
        const lp_vec3 from = lp_frame_project(&beam->frame, beam->outline.corners[i]);
        const lp_vec3 to = lp_frame_project(&beam->frame, beam->outline.corners[(i + 1) % beam->outline.count]);
        sum = lp_vec3_add(sum, along_boundary(rim_radius, from, to));
    }
    return lp_vec3_dot(normal, sum) / 2;
}

static const lp_mosaic *find_mosaic(const lp_exact_lighting *exact, const lp_image *image) {
    for (const lp_mosaic *mosaic = exact->mosaics; mosaic < exact->mosaics + exact->mosaic_count; mosaic++) {
        if (mosaic->image == image) {
            return mosaic;
        }
    }
    return NULL;
}

/* A texture's rows run along x. */
static lp_frame frame_of(const lp_outline *outline) {
    const lp_vec3 z = lp_vec3_normalize(outline->axis);
    const lp_vec3 *ends = outline->texture ? outline->texture_corners : outline->polygon.corners;
    const lp_vec3 x = lp_vec3_normalize(lp_vec3_reject(lp_vec3_subtract(ends[1], ends[0]), z));
    return (lp_frame){x, lp_vec3_cross(z, x), z};
}

/* A sensor, and the light that it is adding. */
typedef struct sighting {
    const lp_exact_lighting *exact;
    lp_exact_space *space;
    lp_float3 point;
    lp_vec3 normal;
    double precision;         /* that each texture aims for */
    const lp_wide_tree *tree; /* null for a light that casts no shadows */
    lp_outline outline;
    lp_vec3 facing; /* in the beam's frame */
    lp_exact_light *light;
} sighting;

static void add_gaps(const sighting *sight, const lp_beam *beam) {
    const lp_outline *outline = &sight->outline;
    const lp_sweep *sweep = &sight->space->beam.sweep;
    const double seen = projected_solid_angle(outline->rim_radius, sweep, sight->facing);
    const double whole = seen > 0 ? whole_solid_angle(outline->rim_radius, beam, sight->facing) : 0;
    const double span = lp_lesser(sweep->most.x - sweep->least.x + sweep->most.y - sweep->least.y, 1); /* rad */
    if (seen <= SLIVER_SHARE * whole + BOUNDARY_ROUNDING * span || whole <= 0) {
        return;
    }
    lp_mosaic_light part = {.illuminance = {seen, seen, seen}};
    if (outline->texture) {
        const lp_flat_point corner = lp_flatten(beam, outline->texture_corners[0]);
        const lp_flat_point opposite = lp_flatten(beam, outline->texture_corners[2]);
        const lp_mosaic_view view = {corner, {opposite.x - corner.x, opposite.y - corner.y}, sight->facing, sweep};
        part = lp_integrate_mosaic(find_mosaic(sight->exact, outline->texture), &view, sight->precision,
                                   &sight->space->mosaic);
    }
    const lp_rgb illuminance = lp_rgb_multiply(outline->luminance, part.illuminance);
    const double shadow_edge = seen < (1 - SLIVER_SHARE) * whole ? sqrt(whole) : 0; /* rad, roughly */
    lp_exact_light *light = sight->light;
    light->illuminance = lp_rgb_add(light->illuminance, illuminance);
    light->rounding += 16 * LP_ROUNDING * (1 + shadow_edge / seen) * lp_luminance(illuminance);
    light->error += part.error * lp_brightest(outline->luminance);
}

/* A beam that is too wide is cut into quarters, up to that many times. */
static bool add_beam(const sighting *sight, const lp_beam *beam, int cuts) {
    const lp_beam_outcome outcome = lp_cast_beam(sight->tree, beam, &sight->space->beam);
    if (outcome == LP_BEAM_CAST) {
        add_gaps(sight, beam);
    }
    if (outcome != LP_BEAM_TOO_WIDE || cuts == 0) {
        return outcome == LP_BEAM_CAST;
    }
    const lp_sweep *sweep = &sight->space->beam.sweep;
    const lp_vec3 across = lp_frame_apply(&beam->frame, (lp_vec3){2, 0, -sweep->least.x - sweep->most.x});
    const lp_vec3 along = lp_frame_apply(&beam->frame, (lp_vec3){0, 2, -sweep->least.y - sweep->most.y});
    for (int i = 0; i < 4; i++) {
        lp_convex half;
        lp_beam quarter = *beam;
        lp_clip_convex(&beam->outline, lp_vec3_scale(across, i % 2 ? 1 : -1), 0, &half);
        lp_clip_convex(&half, lp_vec3_scale(along, i / 2 ? 1 : -1), 0, &quarter.outline);
        if (quarter.outline.count >= 3 && !add_beam(sight, &quarter, cuts - 1)) {
            return false;
        }
    }
    return true;
}

static bool add_light(sighting *sight, const lp_emitter *emitter) {
    sight->tree = emitter->shadows ? &sight->exact->world->tracer.tree : NULL;
    sight->outline = (lp_outline){0};
    const lp_outline *outline = &sight->outline;
    if (!emitter->model->outline(emitter->state, sight->point, &sight->outline)) {
        return false;
    }
    /* From almost in a triangle's plane, rounding may put a corner behind the point. */
    lp_convex ahead;
    lp_clip_convex(&outline->polygon, outline->axis, lp_vec3_dot(outline->axis, outline->polygon.corners[0]) / 64,
                   &ahead);
    lp_beam beam;
    lp_clip_convex(&ahead, sight->normal, 0, &beam.outline);
    if (beam.outline.count < 3 || lp_brightest(outline->luminance) == 0) {
        return true;
    }
    beam.apex = lp_widen(sight->point);
    beam.frame = frame_of(outline);
    const double clearance = emitter->clearance + 8 * LP_ROUNDING * outline->far_depth;
    beam.near_depth = outline->near_depth - clearance;
    beam.far_depth = outline->far_depth - clearance;
    sight->facing = lp_frame_project(&beam.frame, sight->normal);
    return add_beam(sight, &beam, sight->exact->most_cuts);
}

/* As many as take no longer than sampling would, under foliage. */
static int count_cuts(const lp_settings *settings) {
    const double beams = fmin(settings->samples, 2 / (settings->precision * settings->precision)) / SAMPLES_PER_BEAM;
    return (int)fmin(fmax(log2(beams) / 2, 0), MOST_CUTS);
}

bool lp_has_exact_light(const lp_lighting *lighting) {
    size_t count = 0;
    for (const lp_light_set *set = lighting->sets; set < lighting->sets + LP_LIGHT_KIND_COUNT; set++) {
        for (const lp_emitter *emitter = set->emitters; emitter < set->emitters + set->count; emitter++) {
            if (emitter->model->look && (!emitter->model->outline || ++count > MOST_LIGHTS)) {
                return false;
            }
        }
    }
    return true;
}

bool lp_prepare_exact_lighting(lp_arena *arena, const lp_world *world, lp_exact_lighting *exact, lp_error *error) {
    const lp_scene *scene = world->scene;
    *exact = (lp_exact_lighting){.world = world,
                                 .most_cuts = count_cuts(&world->settings),
                                 .mosaics = LP_NEW(arena, lp_mosaic, MOST_LIGHTS, error),
                                 .spaces = LP_NEW(arena, lp_exact_space, (size_t)world->settings.threads, error)};
    bool is_ready = exact->mosaics && exact->spaces;
    const lp_light_set *set = &world->lighting.sets[LP_LOCAL_LIGHTS];
    for (const lp_emitter *emitter = set->emitters; is_ready && emitter < set->emitters + set->count; emitter++) {
        const lp_light *light = &scene->lights[emitter->number];
        const bool is_panel = emitter->number < scene->light_count && light->type == LP_RECT;
        if (is_panel && light->rect.texture && !find_mosaic(exact, light->rect.texture)) {
            is_ready = lp_prepare_mosaic(arena, light->rect.texture, world->settings.threads,
                                         &exact->mosaics[exact->mosaic_count++], error);
        }
    }
    return is_ready;
}

static bool add_lights(sighting *sight) {
    const lp_lighting *lighting = &sight->exact->world->lighting;
    *sight->light = (lp_exact_light){0};
    for (const lp_light_set *set = lighting->sets; set < lighting->sets + LP_LIGHT_KIND_COUNT; set++) {
        for (const lp_emitter *emitter = set->emitters; set->has_size && emitter < set->emitters + set->count;
             emitter++) {
            if (emitter->model->look && !add_light(sight, emitter)) {
                return false;
            }
        }
    }
    return true;
}

bool lp_find_exact_light(const lp_exact_lighting *exact, size_t thread, lp_float3 point, lp_float3 normal,
                         lp_exact_light *light) {
    const double precision = exact->world->settings.precision;
    sighting sight = {exact, &exact->spaces[thread], point, lp_widen(normal), precision, .light = light};
    /* Lights of unlike colours may each be precise enough and their sum not, so a second try takes the finest tiles. */
    for (int attempt = 0; attempt < 2 && add_lights(&sight); attempt++) {
        if (light->error <= precision * lp_brightest(light->illuminance)) {
            return true;
        }
        sight.precision = 0;
    }
    return false;
}
