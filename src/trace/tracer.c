#include "trace/tracer.h"

#include "trace/search.h"

bool lp_create_tracer(lp_arena *arena, const lp_geometry *geometry, int threads, lp_tracer *tracer, lp_error *error) {
    *tracer = (lp_tracer){.geometry = geometry};
    return lp_build_wide_tree(arena, geometry, threads, &tracer->tree, error);
}

static void run_search(const lp_tracer *tracer, lp_ray_lanes rays[], lp_ints shapes[], int packet_count,
                       lp_coherence coherence) {
    lp_search search;
    search.tree = &tracer->tree;
    search.rays = rays;
    search.is_coherent = coherence == LP_COHERENT;
    search.shapes = shapes;
    search.stray_count = 0;
    search.last_blocker = -1;
    lp_search_shafts(&search, packet_count);
    if (search.stray_count > 0) {
        lp_search_strays(&search);
    }
}

void lp_find_hits(const lp_tracer *tracer, lp_hit_lanes hits[], int packet_count, lp_coherence coherence) {
    lp_ray_lanes rays[LP_MOST_RAYS / LP_LANE_COUNT];
    lp_ints shapes[LP_MOST_RAYS / LP_LANE_COUNT];
    for (int i = 0; i < packet_count; i++) {
        rays[i] = hits[i].ray;
        shapes[i] = lp_spread_int(-1);
    }
    run_search(tracer, rays, shapes, packet_count, coherence);
    const int32_t triangle_count = (int32_t)tracer->geometry->triangle_count;
    for (int i = 0; i < packet_count; i++) {
        const lp_mask is_hit = shapes[i] >= 0;
        const lp_mask is_curved = shapes[i] >= triangle_count;
        hits[i].ray.reach = lp_select(is_hit, rays[i].reach, hits[i].ray.reach);
        hits[i].kind = (is_curved & LP_CURVED) | ~is_hit;
        hits[i].primitive = shapes[i] - (is_curved & triangle_count);
    }
}

void lp_trace_shadows(const lp_tracer *tracer, lp_ray_lanes rays[], int packet_count, lp_coherence coherence) {
    run_search(tracer, rays, NULL, packet_count, coherence);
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
    const lp_box_lanes boxes = lp_boxes_in_leaf(leaf);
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
