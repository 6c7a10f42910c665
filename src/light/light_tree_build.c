#include "light/light_node.h"

/* Some of the lights: a run of `order`. */
typedef struct light_group {
    int32_t *lights;
    size_t count;
} light_group;

typedef struct tree_builder {
    const lp_emitter *emitters;
    double total_intensity;
    lp_light_tree *tree;
    int32_t node_count;
} tree_builder;

/* Halves the box of the centres across its longest side. `group` keeps one half and the other is returned. */
static light_group split(const lp_emitter emitters[], light_group *group) {
    lp_bounds bounds = LP_EMPTY_BOUNDS;
    for (size_t i = 0; i < group->count; i++) {
        bounds = lp_bounds_include(bounds, lp_widen(emitters[group->lights[i]].extent.center));
    }
    const lp_vec3 size = lp_vec3_subtract(bounds.high, bounds.low);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    const double middle = lp_vec3_at(lp_bounds_center(bounds), axis);
    size_t below = 0;
    for (size_t i = 0; i < group->count; i++) {
        const int32_t light = group->lights[i];
        if (lp_vec3_at(lp_widen(emitters[light].extent.center), axis) < middle) {
            group->lights[i] = group->lights[below];
            group->lights[below++] = light;
        }
    }
    below = below ? below : group->count / 2; /* they are all in one place */
    const light_group above = {group->lights + below, group->count - below};
    group->count = below;
    return above;
}

static lp_emitter_extent enclose(const lp_emitter emitters[], light_group group) {
    lp_bounds bounds = LP_EMPTY_BOUNDS;
    lp_vec3 axis = {0};
    double intensity = 0;
    for (size_t i = 0; i < group.count; i++) {
        const lp_emitter_extent *part = &emitters[group.lights[i]].extent;
        bounds = lp_bounds_include(bounds, lp_widen(part->center));
        axis = lp_vec3_add(axis, lp_widen(part->axis));
        intensity += part->intensity;
    }
    lp_emitter_extent whole = {.center = lp_narrow(lp_bounds_center(bounds)),
                               .axis =
                                   lp_narrow(lp_vec3_length(axis) > 0 ? lp_vec3_normalize(axis) : (lp_vec3){0, 0, 1}),
                               .intensity = (float)intensity};
    for (size_t i = 0; i < group.count; i++) {
        const lp_emitter_extent *part = &emitters[group.lights[i]].extent;
        const double distance = lp_vec3_length(lp_vec3_subtract(lp_widen(part->center), lp_widen(whole.center)));
        const double chord = lp_vec3_length(lp_vec3_subtract(lp_widen(part->axis), lp_widen(whole.axis)));
        whole.radius = fmaxf(whole.radius, (float)distance + part->radius);
        whole.spread = fmaxf(whole.spread, 2 * asinf(fminf((float)chord / 2, 1)) + part->spread);
        whole.fade = fmaxf(whole.fade, part->fade);
    }
    return whole;
}

static void describe_child(const tree_builder *builder, lp_light_node *node, int slot, light_group group) {
    /* Widened, so that rounding cannot hide a light from a point that it reaches. */
    const lp_emitter_extent extent = enclose(builder->emitters, group);
    const float spread = fminf(extent.spread + 2e-3F, LP_PI_F);
    lp_branch_lanes *branches = &node->branches[slot / LP_LANE_COUNT];
    const int lane = slot % LP_LANE_COUNT;
    lp_set_lane(&branches->center, lane, extent.center);
    lp_set_lane(&branches->axis, lane, extent.axis);
    branches->radius[lane] = 1.001F * extent.radius;
    branches->spread_cosine[lane] = spread < LP_PI_F ? cosf(spread) : -2;
    branches->spread_sine[lane] = sinf(spread);
    branches->fade_cosine[lane] = cosf(extent.fade);
    branches->intensity[lane] = extent.intensity > 0 ? (float)(extent.intensity / builder->total_intensity) : 0;
    for (size_t i = 0; i < group.count; i++) {
        node->sized_slots |= (unsigned)(builder->emitters[group.lights[i]].model->look != NULL) << slot;
    }
}

static int32_t build_node(tree_builder *builder, light_group all, int32_t place) {
    light_group groups[LP_BRANCHES] = {all};
    int group_count = 1;
    while (group_count < LP_BRANCHES && (size_t)group_count < all.count) {
        light_group *largest = groups;
        for (int i = 1; i < group_count; i++) {
            largest = groups[i].count > largest->count ? &groups[i] : largest;
        }
        groups[group_count++] = split(builder->emitters, largest);
    }
    const int32_t index = builder->node_count++;
    lp_light_node *node = &builder->tree->nodes[index];
    node->place = place;
    for (int slot = 0; slot < group_count; slot++) {
        describe_child(builder, node, slot, groups[slot]);
        if (groups[slot].count == 1) {
            node->children[slot] = ~groups[slot].lights[0];
            builder->tree->places[groups[slot].lights[0]] = index * LP_BRANCHES + slot;
        } else {
            node->children[slot] = build_node(builder, groups[slot], index * LP_BRANCHES + slot);
        }
    }
    return index;
}

bool lp_build_light_tree(lp_arena *arena, const lp_emitter emitters[], size_t count, lp_light_tree *tree,
                         lp_error *error) {
    *tree = (lp_light_tree){.places = LP_NEW(arena, int32_t, count, error)};
    int32_t *order = LP_NEW(arena, int32_t, count, error);
    /* Every node but a lone root has two children or more. The pages of the nodes that go unused are never touched. */
    tree->nodes = LP_NEW(arena, lp_light_node, count, error);
    if (!tree->places || !order || !tree->nodes) {
        return false;
    }
    tree_builder builder = {.emitters = emitters, .tree = tree};
    for (size_t i = 0; i < count; i++) {
        order[i] = (int32_t)i;
        builder.total_intensity += emitters[i].extent.intensity;
    }
    build_node(&builder, (light_group){order, count}, -1);
    return true;
}
