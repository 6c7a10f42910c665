#include "light/light_node.h"

static const float EVEN_SHARE = 1 / 16.F;
static const float LOBE_STRENGTH = 0.25F; /* against the diffuse part; about right for dark plastic */

/* Of the angle that is left when the second is taken from the first, or of 0 if none is. */
LP_INLINE lp_floats cosine_of_excess(lp_floats cosine, lp_floats less_cosine, lp_floats less_sine) {
    return lp_select(cosine >= less_cosine, lp_spread(1), cosine * less_cosine + lp_complement(cosine) * less_sine);
}

/* About the illuminance from each child, with its angles taken at their most favourable. */
LP_INLINE lp_floats weigh(const lp_branch_lanes *branches, lp_vec3_lanes position, lp_vec3_lanes normal) {
    const lp_vec3_lanes offset = lp_subtract(branches->center, position);
    const lp_floats distance_squared = lp_length_squared(offset) + 0x1p-60F;
    const lp_floats inverse_distance = 1 / lp_sqrt(distance_squared);
    const lp_floats size_sine = branches->radius * inverse_distance;
    const lp_floats size_cosine = lp_select(size_sine < 1, lp_complement(size_sine), lp_spread(-2));

    const lp_floats aim = -lp_dot(branches->axis, offset) * inverse_distance;
    const lp_floats past_spread = cosine_of_excess(aim, branches->spread_cosine, branches->spread_sine);
    const lp_floats emitted = cosine_of_excess(past_spread, size_cosine, size_sine);
    const lp_floats received =
        lp_select(lp_length_squared(normal) > 0,
                  cosine_of_excess(lp_dot(normal, offset) * inverse_distance, size_cosine, size_sine), lp_spread(1));
    const lp_floats closeness = 1 / (distance_squared + 0.125F * branches->radius * branches->radius);
    return lp_keep(emitted >= branches->fade_cosine,
                   branches->intensity * lp_positive(emitted) * lp_positive(received) * closeness);
}

/* How much more a lobe makes of each child, with the child's own size added to the lobe's blur. */
LP_INLINE lp_floats favour(const lp_branch_lanes *branches, lp_vec3_lanes position, lp_vec3_lanes axis,
                           float lobe_width) {
    const lp_vec3_lanes offset = lp_subtract(branches->center, position);
    const lp_floats inverse_distance = 1 / lp_sqrt(lp_length_squared(offset) + 0x1p-60F);
    const lp_floats size = lp_min(branches->radius * inverse_distance, lp_spread(1));
    const lp_floats width = lobe_width + 0.5F * size * size;
    const lp_floats spread = width + lp_versine_between(lp_scale(offset, inverse_distance), axis);
    return 1 + LOBE_STRENGTH * width / (spread * spread);
}

/* The weights know nothing of shadows, so a blazing light behind a wall would starve all others. Starved, they show
 * too rarely for an error bar to notice. */
LP_INLINE void share_out_evenly(lp_floats weights[LP_BRANCHES]) {
    lp_floats total = {0};
    lp_floats count = {0};
    for (int slot = 0; slot < LP_BRANCHES; slot++) {
        total += weights[slot];
        count += lp_keep(weights[slot] > 0, lp_spread(1));
    }
    const lp_floats least = EVEN_SHARE * total / count;
    for (int slot = 0; slot < LP_BRANCHES; slot++) {
        weights[slot] += lp_keep(weights[slot] > 0, least);
    }
}

/* Each lane may be at a node of its own. A node's children fill the lanes; the result is then turned on its side. */
static void weigh_children(const lp_light_tree *tree, lp_ints nodes, const lp_receiver_lanes *receiver,
                           const lp_lobe_lanes *lobe, lp_mask is_active, lp_floats weights[LP_BRANCHES]) {
    lp_floats by_lane[LP_LANE_COUNT][LP_BRANCHES / LP_LANE_COUNT] = {0};
    LP_FOR_EACH_LANE (lane, is_active) {
        const lp_vec3_lanes position = lp_spread3(lp_get_lane(&receiver->position, lane));
        const lp_vec3_lanes normal = lp_spread3(lp_get_lane(&receiver->normal, lane));
        for (int part = 0; part < LP_BRANCHES / LP_LANE_COUNT; part++) {
            const lp_branch_lanes *branches = &tree->nodes[nodes[lane]].branches[part];
            by_lane[lane][part] = weigh(branches, position, normal);
            if (lobe->width[lane] > 0) {
                by_lane[lane][part] *=
                    favour(branches, position, lp_spread3(lp_get_lane(&lobe->axis, lane)), lobe->width[lane]);
            }
        }
    }
    for (int slot = 0; slot < LP_BRANCHES; slot += 4) {
        lp_gather4((const float *)by_lane + slot, sizeof by_lane[0], lp_lane_numbers(), &weights[slot]);
    }
    share_out_evenly(weights);
}

lp_choice_lanes lp_choose_light(const lp_light_tree *tree, const lp_receiver_lanes *receiver, const lp_lobe_lanes *lobe,
                                lp_mask is_active, lp_floats random) {
    lp_ints reached = {0};
    lp_floats chance = lp_keep(is_active, lp_spread(1));
    while (lp_any(is_active)) {
        lp_floats weights[LP_BRANCHES];
        weigh_children(tree, reached, receiver, lobe, is_active, weights);
        const lp_choice_lanes step = lp_choose(weights, LP_BRANCHES, &random);
        LP_FOR_EACH_LANE (lane, is_active) {
            reached[lane] = tree->nodes[reached[lane]].children[step.index[lane]];
        }
        chance = lp_select(is_active, chance * step.chance, chance);
        is_active &= (reached >= 0) & (chance > 0);
    }
    return (lp_choice_lanes){~reached, chance};
}

lp_floats lp_light_chance(const lp_light_tree *tree, const lp_receiver_lanes *receiver, const lp_lobe_lanes *lobe,
                          lp_mask is_active, int light) {
    lp_floats chance = lp_spread(1);
    for (int32_t place = tree->places[light]; place >= 0; place = tree->nodes[place / LP_BRANCHES].place) {
        lp_floats weights[LP_BRANCHES];
        weigh_children(tree, lp_spread_int(place / LP_BRANCHES), receiver, lobe, is_active, weights);
        chance *= lp_chance_of(weights, LP_BRANCHES, lp_spread_int(place % LP_BRANCHES)).chance;
    }
    return chance;
}

typedef struct ray_search {
    const lp_light_tree *tree;
    const lp_vec3_lanes *origin, *direction;
    lp_light_visitor *visit;
    void *context;
} ray_search;

static void search_node(const ray_search *search, const lp_light_node *node, lp_mask is_active) {
    for (unsigned slots = node->sized_slots; slots; slots &= slots - 1) {
        const int slot = __builtin_ctz(slots);
        const lp_branch_lanes *branches = &node->branches[slot / LP_LANE_COUNT];
        const lp_vec3_lanes offset =
            lp_subtract(lp_spread3(lp_get_lane(&branches->center, slot % LP_LANE_COUNT)), *search->origin);
        const lp_floats along = lp_positive(lp_dot(offset, *search->direction));
        const lp_floats radius = branches->radius[slot % LP_LANE_COUNT] + 16 * LP_ROUNDING * along;
        const lp_mask may_meet =
            is_active & (lp_length_squared(lp_add_scaled(offset, *search->direction, -along)) <= radius * radius);
        if (!lp_any(may_meet)) {
            continue;
        }
        if (node->children[slot] < 0) {
            search->visit(search->context, ~node->children[slot], may_meet);
        } else {
            search_node(search, &search->tree->nodes[node->children[slot]], may_meet);
        }
    }
}

void lp_visit_lights_along(const lp_light_tree *tree, const lp_vec3_lanes *origin, const lp_vec3_lanes *direction,
                           lp_mask is_active, lp_light_visitor *visit, void *context) {
    search_node(&(ray_search){tree, origin, direction, visit, context}, tree->nodes, is_active);
}
