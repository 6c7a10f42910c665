#include "trace/tracer.h"

#include "trace/search.h"

bool lp_create_tracer(lp_arena *arena, const lp_geometry *geometry, int threads, lp_tracer *tracer, lp_error *error) {
    *tracer = (lp_tracer){.geometry = geometry};
    return lp_build_wide_tree(arena, geometry, threads, &tracer->tree, error);
}

static void run_search(lp_search *search, const lp_ray_lanes rays[], int packet_count, lp_coherence coherence) {
    search->coherence = coherence;
    search->strays.count = 0;
    if (packet_count > 0) {
        lp_search_shafts(search, rays, packet_count);
    }
    if (search->strays.count > 0) {
        lp_search_strays(search);
    }
}

void lp_find_hits(const lp_tracer *tracer, lp_hit_lanes hits[], int packet_count, lp_coherence coherence) {
    lp_ray_lanes rays[LP_MOST_RAYS / LP_LANE_COUNT];
    lp_search search;
    search.tree = &tracer->tree;
    search.is_shadow = false;
    lp_mask is_elsewhere = {0};
    for (int i = 0; i < packet_count; i++) {
        rays[i] = hits[i].ray;
        const lp_float3 first = lp_get_lane(&rays[0].origin, 0);
        is_elsewhere |= (rays[i].origin.x != first.x) | (rays[i].origin.y != first.y) | (rays[i].origin.z != first.z);
        lp_store_ints(&search.reaches[i * LP_LANE_COUNT], (lp_ints)rays[i].reach);
        lp_store_ints(&search.shapes[i * LP_LANE_COUNT], lp_spread_int(-1));
    }
    search.has_one_origin = !lp_any(is_elsewhere);
    run_search(&search, rays, packet_count, coherence);
    const int32_t triangle_count = (int32_t)tracer->geometry->triangle_count;
    for (int i = 0; i < packet_count; i++) {
        const lp_ints shapes = lp_load_ints(&search.shapes[i * LP_LANE_COUNT]);
        const lp_mask is_curved = shapes >= triangle_count;
        hits[i].ray.reach = lp_select(shapes >= 0, lp_load_floats(&search.reaches[i * LP_LANE_COUNT]), rays[i].reach);
        hits[i].kind = (is_curved & LP_CURVED) | (shapes < 0);
        hits[i].primitive = shapes - (is_curved & triangle_count);
    }
}

void lp_trace_shadows(const lp_tracer *tracer, lp_ray_lanes rays[], int packet_count, lp_coherence coherence) {
    lp_search search;
    search.tree = &tracer->tree;
    search.is_shadow = true;
    search.has_one_origin = false;
    for (int i = 0; i < packet_count; i++) {
        lp_store_ints(&search.reaches[i * LP_LANE_COUNT], (lp_ints)rays[i].reach);
    }
    run_search(&search, rays, packet_count, coherence);
    for (int i = 0; i < packet_count; i++) {
        rays[i].reach = lp_load_floats(&search.reaches[i * LP_LANE_COUNT]);
    }
}

typedef struct nearby_search {
    const lp_wide_tree *tree;
    lp_box_lanes around;
    lp_primitive_visitor *visit;
    void *context;
} nearby_search;

static unsigned overlap(const lp_box_lanes *a, const lp_box_lanes *b) {
    const lp_vec3_lanes gaps = lp_max3(lp_subtract(a->low, b->high), lp_subtract(b->low, a->high));
    return lp_at_most(lp_largest(gaps), lp_spread(0));
}

static void visit_node(const nearby_search *search, int32_t node) {
    if (node >= 0) {
        const lp_branch *branch = &search->tree->branches[node];
        LP_FOR_EACH_BIT(lane, overlap(&branch->boxes, &search->around)) {
            visit_node(search, branch->children[lane]);
        }
        return;
    }
    const lp_leaf *leaf = &search->tree->leaves[~node];
    const lp_box_lanes boxes = lp_boxes_around(leaf->corners);
    const uint32_t triangle_count = (uint32_t)search->tree->geometry->triangle_count;
    LP_FOR_EACH_BIT(lane, overlap(&boxes, &search->around)) {
        const uint32_t shape = (uint32_t)leaf->shapes[lane].number;
        const bool is_curved = shape >= triangle_count;
        search->visit(search->context, is_curved ? LP_CURVED : LP_TRIANGLE, is_curved ? shape - triangle_count : shape);
    }
}

void lp_visit_nearby(const lp_tracer *tracer, lp_float3 point, float radius, lp_primitive_visitor *visit,
                     void *context) {
    const lp_vec3_lanes reach = lp_spread3((lp_float3){radius, radius, radius});
    const lp_box_lanes around = {lp_subtract(lp_spread3(point), reach), lp_add(lp_spread3(point), reach)};
    visit_node(&(nearby_search){&tracer->tree, around, visit, context}, 0);
}
