#include "trace/candidates.h"

/* Breadth first, so that large shapes come early. */
bool lp_collect_leaves(const lp_wide_tree *tree, const lp_shaft *shaft, int most, lp_leaf_list *leaves) {
    int32_t branches[LP_MOST_LEAVES + LP_LANE_COUNT];
    int branch_count = 1;
    int leaf_count = 0;
    branches[0] = 0;
    for (int i = 0; i < branch_count; i++) {
        const lp_branch *branch = &tree->branches[branches[i]];
        const unsigned lanes = lp_touch_boxes(shaft, &branch->boxes);
        const unsigned is_leaf = lp_mask_bits(branch->children);
        lp_store_ints(&branches[branch_count], lp_pack_lanes(lanes & ~is_leaf, branch->children));
        lp_store_ints(&leaves->numbers[leaf_count], lp_pack_lanes(lanes & is_leaf, ~branch->children));
        branch_count += lp_count_bits(lanes & ~is_leaf);
        leaf_count += lp_count_bits(lanes & is_leaf);
        if (branch_count + leaf_count > most) {
            return false;
        }
    }
    for (int i = 0; i < leaf_count; i++) {
        lp_fetch_early(&tree->leaves[leaves->numbers[i]], sizeof tree->leaves->corners);
    }
    int count = 0;
    int shape_count = 0;
    for (int i = 0; i < leaf_count; i++) {
        const int32_t number = leaves->numbers[i];
        const lp_box_lanes boxes = lp_boxes_around(tree->leaves[number].corners);
        const unsigned lanes = lp_touch_boxes(shaft, &boxes);
        leaves->numbers[count] = number;
        leaves->lanes[count] = lanes;
        count += lanes != 0;
        shape_count += lp_count_bits(lanes);
    }
    leaves->count = count;
    leaves->shape_count = shape_count;
    return shape_count <= LP_MOST_CANDIDATES;
}

void lp_list_places(const lp_leaf_list *leaves, lp_candidate_list *list) {
    int count = 0;
    for (int i = 0; i < leaves->count; i++) {
        lp_store_ints(&list->places[count],
                      lp_pack_lanes(leaves->lanes[i], leaves->numbers[i] * LP_LANE_COUNT + lp_lane_numbers()));
        count += lp_count_bits(leaves->lanes[i]);
    }
    list->count = count;
}

LP_INLINE int add_candidates(lp_candidate_list *list, int count, unsigned lanes, const lp_box_lanes *boxes,
                             lp_ints places) {
    const lp_floats rows[6] = {boxes->low.x, boxes->low.y, boxes->low.z, boxes->high.x, boxes->high.y, boxes->high.z};
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
        lp_store_ints(&list->boxes[i][count], lp_pack_lanes(lanes, (lp_ints)rows[i]));
    }
    lp_store_ints(&list->places[count], lp_pack_lanes(lanes, places));
    return count + lp_count_bits(lanes);
}

LP_INLINE lp_box_lanes turn_boxes(const lp_leaf *leaf, lp_frame_lanes frame) {
    const lp_vec3_lanes *corners = leaf->corners;
    const lp_box_lanes boxes = lp_boxes_around((const lp_vec3_lanes[]){
        lp_into_frame(frame, corners[0]), lp_into_frame(frame, corners[1]), lp_into_frame(frame, corners[2])});
    lp_floats blur = LP_TURN_BLUR * lp_sum(lp_max3(lp_negate(boxes.low), boxes.high));
    /* A curved shape has only the ends of its box, and lies within half their distance of their middle. */
    blur += lp_keep(~(corners[2].x <= INFINITY), 0.5F * lp_sum(lp_subtract(corners[1], corners[0])));
    const lp_vec3_lanes margin = {blur, blur, blur};
    return (lp_box_lanes){lp_subtract(boxes.low, margin), lp_add(boxes.high, margin)};
}

void lp_list_candidates(const lp_wide_tree *tree, const lp_leaf_list *leaves, const lp_shaft *shaft,
                        lp_candidate_list *list) {
    int count = 0;
    for (int i = 0; i < leaves->count; i++) {
        const lp_box_lanes boxes = turn_boxes(&tree->leaves[leaves->numbers[i]], lp_spread_frame(&list->frame));
        count = add_candidates(list, count, leaves->lanes[i] & lp_touch_boxes(shaft, &boxes), &boxes,
                               leaves->numbers[i] * LP_LANE_COUNT + lp_lane_numbers());
    }
    list->count = count;
}

void lp_sift_candidates(const lp_candidate_list *all, const lp_shaft *shaft, lp_candidate_list *list) {
    const size_t stride = LP_COUNT_OF(all->places);
    int count = 0;
    for (int i = 0; i < all->count; i += LP_LANE_COUNT) {
        const lp_box_lanes boxes = {lp_load_rows(&all->boxes[0][i], stride), lp_load_rows(&all->boxes[3][i], stride)};
        const unsigned lanes = lp_touch_boxes(shaft, &boxes) & lp_mask_bits(i + lp_lane_numbers() < all->count);
        count = add_candidates(list, count, lanes, &boxes, lp_load_ints(&all->places[i]));
    }
    list->count = count;
    list->frame = all->frame;
}
