/* Takes a mesh in: finds the corners that will always have one colour, so that they are lit once. */
#include "gouraud.h"
#include "gouraud_gain.h"

enum {
    NORMAL_SLACK = 2,   /* steps: the polygons of a slope differ by their points' rounding */
    LONGEST_SEARCH = 16 /* so that the hub of a fan takes no longer than any other point */
};

/* Across the diagonals, which suits a triangle and a bent quad too. Zero if it has no area. */
static sp_gouraud_place face_of(const sp_point *points, const uint16_t corners[4]) {
    const sp_vector a = sp_subtract(points[corners[2]], points[corners[0]]);
    const sp_vector b = sp_subtract(points[corners[3]], points[corners[1]]);
    sp_wide x = sp_multiply(a.y, b.z) - sp_multiply(a.z, b.y);
    sp_wide y = sp_multiply(a.z, b.x) - sp_multiply(a.x, b.z);
    sp_wide z = sp_multiply(a.x, b.y) - sp_multiply(a.y, b.x);
    while ((sp_abs_wide(x) | sp_abs_wide(y) | sp_abs_wide(z)) >= SP_ONE) {
        x = sp_shift_down(x, 8), y = sp_shift_down(y, 8), z = sp_shift_down(z, 8);
    }
    const sp_vector normal =
        sp_stretch(sp_measure((sp_vector){(int32_t)x, (int32_t)y, (int32_t)z}).direction, 1 << SP_GAIN_BITS);
    return (sp_gouraud_place){{(int16_t)normal.x, (int16_t)normal.y, (int16_t)normal.z}, 0};
}

static bool is_same_place(const sp_gouraud_place *a, const sp_gouraud_place *b) {
    return a->point == b->point && sp_abs(a->normal[0] - b->normal[0]) <= NORMAL_SLACK &&
           sp_abs(a->normal[1] - b->normal[1]) <= NORMAL_SLACK && sp_abs(a->normal[2] - b->normal[2]) <= NORMAL_SLACK;
}

/* A hash table of a mesh's sites by their points. It borrows the gains, and each site's first sum for its chain. */
typedef struct site_index {
    sp_gouraud_site *sites;
    sp_gouraud_place *places;
    int16_t *newest; /* for each bucket; counted from 1, as the chains are */
    size_t mask, count, room;
} site_index;

static site_index start_index(const sp_gouraud *gouraud, size_t point_count) {
    const sp_gouraud_memory *memory = &gouraud->memory;
    const size_t first = gouraud->site_count, room = memory->site_count - first;
    size_t buckets = 1;
    while (buckets < point_count && 2 * buckets <= SP_GOURAUD_MAX_LIGHTS * room) {
        buckets *= 2;
    }
    int16_t *newest = memory->gains + SP_GOURAUD_MAX_LIGHTS * first;
    for (size_t i = 0; i < buckets; i++) {
        newest[i] = 0;
    }
    return (site_index){memory->sites + first, memory->places + first, newest, buckets - 1, 0, room};
}

/* Makes it if it is new; null if there is no room for that. */
static sp_gouraud_site *find_site(site_index *index, const sp_gouraud_place *place, uint16_t entry) {
    int16_t *newest = &index->newest[place->point & index->mask];
    uint32_t number = (uint32_t)*newest;
    for (int i = 0; number && i < LONGEST_SEARCH; i++, number = index->sites[number - 1].sums[0]) {
        if (index->sites[number - 1].entry == entry && is_same_place(&index->places[number - 1], place)) {
            return &index->sites[number - 1];
        }
    }
    if (index->count == index->room) {
        return NULL;
    }
    index->places[index->count] = *place;
    index->sites[index->count] = (sp_gouraud_site){{(uint32_t)*newest}, entry, -1};
    *newest = (int16_t)++index->count;
    return &index->sites[index->count - 1];
}

/* Returns how many sites there are, or 0 if they do not fit. */
static size_t link_corners(const sp_gouraud *gouraud, const sp_gouraud_mesh *mesh) {
    site_index index = start_index(gouraud, mesh->point_count);
    int16_t *links = gouraud->memory.links + 4 * gouraud->polygon_count;
    for (size_t i = 0; i < mesh->polygon_count; i++) {
        const sp_gouraud_polygon *polygon = &mesh->polygons[i];
        sp_gouraud_place place = face_of(mesh->points, polygon->points);
        for (size_t k = 0; k < 4; k++) {
            place.point = polygon->points[k];
            sp_gouraud_site *site = find_site(&index, &place, mesh->baked[polygon->baked].corners[k] | 0x8000U);
            if (!site) {
                return 0;
            }
            links[4 * i + k] = site->last_corner;
            site->last_corner = (int16_t)(4 * i + k);
        }
    }
    return index.count;
}

static void take_in(sp_gouraud_slot *slot, sp_point point) {
    slot->low = (sp_point){(sp_fixed)sp_least(slot->low.x, point.x), (sp_fixed)sp_least(slot->low.y, point.y),
                           (sp_fixed)sp_least(slot->low.z, point.z)};
    slot->high = (sp_point){(sp_fixed)sp_greatest(slot->high.x, point.x), (sp_fixed)sp_greatest(slot->high.y, point.y),
                            (sp_fixed)sp_greatest(slot->high.z, point.z)};
}

static uint32_t baked_sum(unsigned steps) {
    return (2 * (steps & 31) + 1) << (SP_SUM_BITS - 1);
}

static void start_unlit(const sp_gouraud_memory *memory, sp_gouraud_slot *slot) {
    const sp_gouraud_mesh *mesh = slot->mesh;
    slot->low = slot->high = mesh->points[mesh->polygons[0].points[0]];
    for (size_t i = slot->first_site; i < slot->first_site + slot->site_count; i++) {
        sp_gouraud_site *site = &memory->sites[i];
        site->sums[0] = baked_sum(site->entry);
        site->sums[1] = baked_sum(site->entry >> 5U);
        site->sums[2] = baked_sum(site->entry >> 10U);
        take_in(slot, mesh->points[memory->places[i].point]);
        for (size_t k = 0; k < SP_GOURAUD_MAX_LIGHTS; k++) {
            memory->gains[SP_GOURAUD_MAX_LIGHTS * i + k] = 0;
        }
    }
    for (size_t i = 0; i < mesh->polygon_count; i++) {
        for (size_t k = 0; k < 4; k++) {
            memory->tables[mesh->first_table + i].corners[k] =
                mesh->baked[mesh->polygons[i].baked].corners[k] | 0x8000U;
        }
    }
    for (size_t i = 0; i < SP_GOURAUD_MAX_LIGHTS; i++) {
        slot->shares[i] = (sp_gouraud_share){{0, 0, 0}, 0, 0};
    }
    slot->first_changed = 0;
    slot->last_changed = 4 * (int)mesh->polygon_count - 1;
    slot->moved = slot->changed = ~0U;
    slot->is_seen = true;
}

static bool holds(const sp_gouraud *gouraud, const sp_gouraud_mesh *mesh) {
    return mesh->slot < gouraud->mesh_count && gouraud->slots[mesh->slot].mesh == mesh;
}

bool sp_gouraud_add_mesh(sp_gouraud *gouraud, sp_gouraud_mesh *mesh) {
    if (holds(gouraud, mesh) || mesh->polygon_count == 0) {
        return true;
    }
    if (gouraud->mesh_count == SP_GOURAUD_MAX_MESHES || mesh->polygon_count > SP_GOURAUD_MAX_POLYGONS ||
        mesh->polygon_count > gouraud->memory.polygon_count - gouraud->polygon_count ||
        gouraud->site_count == gouraud->memory.site_count) {
        return false;
    }
    const size_t site_count = link_corners(gouraud, mesh);
    if (site_count == 0) {
        return false;
    }
    mesh->first_table = gouraud->polygon_count;
    mesh->slot = gouraud->mesh_count++;
    sp_gouraud_slot *slot = &gouraud->slots[mesh->slot];
    slot->mesh = mesh;
    slot->first_site = gouraud->site_count;
    slot->site_count = site_count;
    start_unlit(&gouraud->memory, slot);
    gouraud->polygon_count += mesh->polygon_count;
    gouraud->site_count += site_count;
    return true;
}

void sp_gouraud_set_mesh_seen(sp_gouraud *gouraud, const sp_gouraud_mesh *mesh, bool is_seen) {
    if (holds(gouraud, mesh)) {
        gouraud->slots[mesh->slot].is_seen = is_seen;
    }
}
