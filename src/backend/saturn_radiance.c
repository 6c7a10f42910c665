/* What the port can hold of Radiance's materials and lights: a function material becomes a table. */
#include "backend/saturn_model.h"
#include "scene/compass.h"

enum {
    TABLE_SIDE = 193, /* odd, for a texel on the normal; they are from 0.4 to 1.2 degrees apart */
    TEXEL_COUNT = TABLE_SIDE * TABLE_SIDE,
    EDGE_PROBES = 377,
    THOROUGH_NORMALS = 64, /* each of the first so many is tried in THOROUGH_PROBES directions, and later ones in 4 */
    THOROUGH_PROBES = 256
};

static const double LEAST_COSINE = 1e-4; /* in place of the horizon, where Radiance never runs a function */
static const double GOLDEN_TURN = 0.6180339887498949;

typedef struct tabulation {
    const lp_material *material;
    const lp_scene *scene;
    size_t normal_count;               /* tried so far */
    lp_vec3 first_normal, last_normal; /* in Radiance's frame */
} tabulation;

/* The function times the cosine, for a direction in the upright frame of a normal. The port makes that frame from
 * the scene's numbers, so it has the scene's hand. */
static double run_function(const tabulation *job, lp_vec3 normal, lp_vec3 in_frame) {
    const lp_material *material = job->material;
    const lp_vec3 level = lp_seen_cross(job->scene, (lp_vec3){0, 0, 1}, normal);
    const lp_vec3 x =
        lp_vec3_normalize(lp_vec3_length(level) > 1e-4 ? level : lp_vec3_reject((lp_vec3){1, 0, 0}, normal));
    const lp_vec3 to_light = lp_frame_apply(&(lp_frame){x, lp_seen_cross(job->scene, normal, x), normal}, in_frame);
    double inputs[LP_CAL_INPUT_COUNT] = {0};
    memcpy(&inputs[LP_CAL_NORMAL], &normal, sizeof normal);
    memcpy(&inputs[LP_CAL_SHADING_NORMAL], &normal, sizeof normal);
    memcpy(&inputs[LP_CAL_TO_LIGHT], &to_light, sizeof to_light);
    memcpy(&inputs[LP_CAL_COLOR], &material->color, sizeof material->color);
    double values[LP_CAL_MOST_RESULTS];
    lp_cal_run(material->radiance->brdf, inputs, values);
    return values[0] > 1e-6 ? values[0] * in_frame.z : 0;
}

/* An even spiral over the hemisphere, however far it is followed. */
static lp_vec3 spiral_direction(size_t number) {
    const double height = fmax(fmod(((double)number + 0.5) * (sqrt(2) - 1), 1), LEAST_COSINE);
    const double turn = 2 * LP_PI * GOLDEN_TURN * (double)number;
    return (lp_vec3){sqrt(1 - height * height) * cos(turn), sqrt(1 - height * height) * sin(turn), height};
}

/* Whether the function, seen from either side of a surface, is the same as on the first. */
static bool try_normal(tabulation *job, lp_vec3 in_scene) {
    const lp_frame compass = lp_compass_frame(job->scene);
    const lp_vec3 normal = lp_vec3_normalize(lp_frame_project(&compass, in_scene));
    if (!isfinite(normal.x) || lp_vec3_length(lp_vec3_subtract(normal, job->last_normal)) < 1e-9) {
        return true;
    }
    job->first_normal = job->normal_count ? job->first_normal : normal;
    job->last_normal = normal;
    const size_t count = job->normal_count++ < THOROUGH_NORMALS ? THOROUGH_PROBES : 4;
    bool agrees = true;
    for (size_t i = 0; agrees && i < count; i++) {
        const lp_vec3 direction = spiral_direction(job->normal_count * count + i);
        const double first = run_function(job, job->first_normal, direction);
        agrees =
            fabs(run_function(job, lp_vec3_scale(normal, i % 2 ? -1 : 1), direction) - first) <= 1e-4 * first + 1e-9;
    }
    return agrees;
}

static bool is_alike_everywhere(const lp_geometry *geometry, size_t material, tabulation *job) {
    bool agrees = true;
    for (size_t i = 0; agrees && i < geometry->curved_count; i++) {
        for (size_t j = 0; geometry->curved_shapes[i].material == material && agrees && j < 16; j++) {
            agrees = try_normal(job, spiral_direction(16 * i + j));
        }
    }
    for (size_t i = 0; agrees && i < geometry->triangle_count; i++) {
        const lp_triangle *triangle = &geometry->triangles[i];
        if (triangle->material == material) {
            lp_vec3 corners[3];
            lp_triangle_corners(geometry, i, corners);
            agrees = try_normal(job, lp_triangle_normal(corners)) &&
                     (!geometry->normals || try_normal(job, lp_widen(geometry->normals[triangle->corners[0]])));
        }
    }
    return agrees;
}

/* Null if the material may be tabulated. */
static const char *find_obstacle(const lp_material *material) {
    const lp_radiance_material *radiance = material->radiance;
    if (radiance->patterns) {
        return "it has a pattern";
    }
    if (lp_brightest(material->color) > 1) {
        return "its colour is above 1";
    }
    if (radiance->type != LP_PLASFUNC && radiance->type != LP_METFUNC) {
        return radiance->type <= LP_METAL ? "it has a specular part" : "it can let light through";
    }
    const uint32_t inputs = lp_cal_inputs(radiance->brdf);
    if (inputs &
        (LP_CAL_VECTOR_BITS(LP_CAL_DIRECTION) | LP_CAL_BIT(LP_CAL_COSINE) | LP_CAL_BIT(LP_CAL_SHADING_COSINE))) {
        return "its function depends on the direction of view";
    }
    if (inputs &
        (LP_CAL_VECTOR_BITS(LP_CAL_POSITION) | LP_CAL_BIT(LP_CAL_PATH_LENGTH) | LP_CAL_BIT(LP_CAL_RAY_LENGTH))) {
        return "its function depends on the place, or on the length of the ray";
    }
    return inputs & LP_CAL_BIT(LP_CAL_SOLID_ANGLE) ? "its function depends on the size of the light" : NULL;
}

/* At a place in the table, in texels. */
static double value_at(const tabulation *job, double column, double row) {
    const double sum = fmin(fmax(2 * column / (TABLE_SIDE - 1) - 1, -1), 1);
    const double difference = fmin(fmax(2 * row / (TABLE_SIDE - 1) - 1, -1), 1);
    const lp_vec3 direction = {(sum + difference) / 2, (sum - difference) / 2,
                               fmax(1 - fmax(fabs(sum), fabs(difference)), LEAST_COSINE)};
    return run_function(job, job->first_normal, lp_vec3_normalize(direction));
}

static bool is_beside_edge(const uint8_t centers[], int column, int row) {
    bool differs = false;
    for (int y = row - (row > 0); y <= row + (row + 1 < TABLE_SIDE); y++) {
        for (int x = column - (column > 0); x <= column + (column + 1 < TABLE_SIDE); x++) {
            differs |= centers[y * TABLE_SIDE + x] != centers[row * TABLE_SIDE + column];
        }
    }
    return differs;
}

/* Looks out to the next texels, on a Fibonacci lattice. A closed texel takes the value of what is open around it, so
 * that interpolation does not dim the edge. */
static uint8_t survey_edge(const tabulation *job, int column, int row, double *value) {
    int open = 0;
    double sum = 0;
    for (int i = 0; i < EDGE_PROBES; i++) {
        const double x = 2 * (i + 0.5) / EDGE_PROBES - 1;
        const double y = 2 * fmod((i + 0.5 - EDGE_PROBES / 2.0) * GOLDEN_TURN + EDGE_PROBES + 0.5, 1) - 1;
        const double probe = value_at(job, column + x, row + y);
        open += probe > 0;
        sum += probe;
    }
    *value = *value == 0 && open > 0 ? sum / open : *value;
    return (uint8_t)lrint((double)UINT8_MAX * open / EDGE_PROBES);
}

/* `centers` is room for the first guess at `openness`. False if a value is too large. */
static bool fill_table(const tabulation *job, lp_image *table, uint8_t centers[], uint8_t openness[]) {
    const lp_radiance_material *radiance = job->material->radiance;
    const lp_rgb color = radiance->type == LP_METFUNC ? job->material->color : (lp_rgb){1, 1, 1};
    for (int row = 0, texel = 0; row < TABLE_SIDE; row++) {
        for (int column = 0; column < TABLE_SIDE; column++, texel++) {
            table->rgb[3 * (size_t)texel] = (float)fmin(value_at(job, column, row), SP_ONE);
            centers[texel] = table->rgb[3 * (size_t)texel] > 0 ? UINT8_MAX : 0;
        }
    }
    bool is_bounded = true;
    for (int row = 0, texel = 0; is_bounded && row < TABLE_SIDE; row++) {
        for (int column = 0; column < TABLE_SIDE; column++, texel++) {
            double value = table->rgb[3 * (size_t)texel];
            openness[texel] =
                is_beside_edge(centers, column, row) ? survey_edge(job, column, row, &value) : centers[texel];
            const lp_float3 rgb = lp_narrow_rgb(lp_rgb_scale(color, radiance->specularity * fmin(value, SP_ONE)));
            memcpy(&table->rgb[3 * (size_t)texel], &rgb, sizeof rgb);
            is_bounded &= value < SP_ONE;
        }
    }
    return is_bounded;
}

bool lp_convert_saturn_lobe(lp_saturn_model *model, size_t index, sp_material *held, lp_error *error) {
    lp_world *world = model->world;
    tabulation job = {&world->scene->materials[index], .scene = world->scene};
    lp_image *table = LP_NEW(&world->arena, lp_image, 1, error);
    sp_lobe *lobe = LP_NEW(&world->arena, sp_lobe, 1, error);
    uint8_t *openness = LP_NEW(&world->arena, uint8_t, 2 * (size_t)TEXEL_COUNT, error);
    if (!table || !lobe || !openness || !lp_create_image(&world->arena, TABLE_SIDE, TABLE_SIDE, table, error)) {
        return false;
    }
    const char *obstacle = find_obstacle(job.material);
    if (!obstacle && !is_alike_everywhere(&world->geometry, index, &job)) {
        obstacle = "its function changes with the way that a surface, or its back, faces";
    }
    if (!obstacle && job.normal_count > 0 && !fill_table(&job, table, openness + TEXEL_COUNT, openness)) {
        obstacle = "its function passes a billion";
    }
    if (obstacle) {
        return LP_FAIL(error,
                       "material \"%s\": %s. Of Radiance's materials the saturn back end has matte plastic and metal, "
                       "and a plasfunc or metfunc that depends only on the light's direction in the surface's frame",
                       job.material->name, obstacle);
    }
    const lp_saturn_texture *texture = lp_convert_saturn_texture(model, table, error);
    if (texture) {
        const int bits = texture->peak > 1 ? ilogb(texture->peak) + 1 : 0;
        *lobe = (sp_lobe){&texture->held, openness, lp_saturn_unit(ldexp(texture->peak, -bits)), bits,
                          lp_saturn_unit(1 - job.material->radiance->specularity)};
        held->lobe = lobe;
        model->lobe_bits = bits > model->lobe_bits ? bits : model->lobe_bits;
    }
    return texture != NULL;
}

static double half_angle_of(const lp_light *source) {
    return source->type == LP_SUN ? source->sun.half_angle : LP_PI / 2;
}

static lp_vec3 axis_of(const lp_light *source) {
    return source->type == LP_SUN ? source->sun.to_sun : source->sky.zenith;
}

/* A sun hides too little of a sky to matter. */
static bool is_covered(const lp_scene *scene, const lp_light *glow) {
    for (const lp_light *other = scene->lights; other < scene->lights + scene->light_count; other++) {
        const bool comes_first = other->radiance && (other->type == LP_SUN || other->type == LP_SKY) &&
                                 (other->radiance->type != LP_GLOW || other < glow);
        if (comes_first && half_angle_of(other) > 0.01 * half_angle_of(glow) &&
            lp_vec3_dot(axis_of(other), axis_of(glow)) > cos(half_angle_of(other) + half_angle_of(glow)) + 1e-9) {
            return true;
        }
    }
    return false;
}

bool lp_check_saturn_source(const lp_scene *scene, const lp_light *light, lp_error *error) {
    const lp_radiance_material *radiance = light->radiance;
    const bool is_distant = light->type == LP_SUN || light->type == LP_SKY;
    const char *obstacle = radiance->patterns               ? "a pattern"
                           : radiance->type == LP_SPOTLIGHT ? "the focus of a spotlight"
                           : radiance->glow_radius < 0 || (radiance->glow_radius > 0 && !is_distant) ? "a glow's radius"
                           : light->type == LP_SKY && light->sky.overhang > 0 ? "an angle above 180 degrees"
                           : radiance->type == LP_GLOW && is_distant && is_covered(scene, light)
                               ? "another source in front of it"
                               : NULL;
    return !obstacle || LP_FAIL(error, "light \"%s\" has %s, which the saturn back end lacks", light->name, obstacle);
}
