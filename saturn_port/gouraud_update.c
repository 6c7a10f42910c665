/* Brings the tables up to date. A site's sums change only by exact products, so any road to a state gives the same
 * bits. */
#include "gouraud.h"
#include "gouraud_gain.h"

enum {
    BATCH = 64 /* sites whose new gains wait on the stack */
};

static inline uint32_t saturate(uint32_t sum) {
    return sum < 32U << SP_SUM_BITS ? sum : 31U << SP_SUM_BITS;
}

static inline uint16_t pack(uint32_t red, uint32_t green, uint32_t blue) {
    if ((red | green | blue) >= 32U << SP_SUM_BITS) {
        red = saturate(red), green = saturate(green), blue = saturate(blue);
    }
    return (uint16_t)(0x8000 | (blue >> (SP_SUM_BITS - 10) & 31 << 10) | (green >> (SP_SUM_BITS - 5) & 31 << 5) |
                      red >> SP_SUM_BITS);
}

/* Adds gain x level to a run of sites, and rewrites the corners of those whose colour then differs. */
static void add_light(const sp_gouraud_memory *memory, sp_gouraud_slot *slot, int first_site, const int16_t *gains,
                      int count, const int16_t levels[3]) {
    sp_gouraud_site *site = memory->sites + slot->first_site + first_site;
    unsigned char *tables = (unsigned char *)(memory->tables + slot->mesh->first_table);
    const int16_t *links = memory->links + 4 * slot->mesh->first_table;
    const int16_t red = levels[0], green = levels[1], blue = levels[2];
    for (; count > 0; count--, site++) {
        const int16_t gain = *gains++;
        if (gain == 0) {
            continue;
        }
        const uint16_t entry = pack(site->sums[0] += (uint32_t)(gain * red), site->sums[1] += (uint32_t)(gain * green),
                                    site->sums[2] += (uint32_t)(gain * blue));
        if (entry == site->entry) {
            continue;
        }
        site->entry = entry;
        int corner = site->last_corner, first = 0;
        if (corner > slot->last_changed) {
            slot->last_changed = corner;
        }
        do {
            *(uint16_t *)(tables + sizeof entry * (size_t)corner) = entry;
            first = corner;
            corner = links[corner];
        } while (corner >= 0);
        if (first < slot->first_changed) {
            slot->first_changed = first;
        }
    }
}

static int16_t *gains_of(const sp_gouraud_memory *memory, const sp_gouraud_slot *slot, int id) {
    return memory->gains + SP_GOURAUD_MAX_LIGHTS * slot->first_site + (size_t)id * slot->site_count;
}

static void change_levels(const sp_gouraud_memory *memory, sp_gouraud_slot *slot, int id, const int16_t levels[3]) {
    sp_gouraud_share *share = &slot->shares[id];
    int16_t changes[3];
    for (int i = 0; i < 3; i++) {
        changes[i] = (int16_t)(levels[i] - share->levels[i]);
        share->levels[i] = levels[i];
    }
    if (changes[0] || changes[1] || changes[2]) {
        add_light(memory, slot, share->first_site, gains_of(memory, slot, id) + share->first_site,
                  share->end_site - share->first_site, changes);
    }
}

static bool may_reach(const sp_gouraud_source *source, const sp_gouraud_slot *slot) {
    const sp_vector below = sp_subtract(slot->low, source->position), above = sp_subtract(source->position, slot->high);
    const int32_t reach = (int32_t)source->reach.radius;
    return below.x <= reach && below.y <= reach && below.z <= reach && above.x <= reach && above.y <= reach &&
           above.z <= reach;
}

static void change_gains(const sp_gouraud *gouraud, sp_gouraud_slot *slot, int id) {
    const sp_gouraud_source *source = &gouraud->lights[id].source;
    const sp_gouraud_place *places = gouraud->memory.places + slot->first_site;
    sp_gouraud_share *share = &slot->shares[id];
    int16_t *gains = gains_of(&gouraud->memory, slot, id);
    const bool is_near = may_reach(source, slot);
    int first = is_near ? 0 : share->first_site, end = is_near ? (int)slot->site_count : share->end_site;
    for (int start = first; start < end; start += BATCH) {
        const int count = end - start < BATCH ? end - start : BATCH;
        int16_t changes[BATCH];
        sp_find_gains(gouraud, source, slot->mesh->points, places + start, count, changes);
        for (int16_t *change = changes, *gain = gains + start; change < changes + count; change++, gain++) {
            const int16_t old = *gain;
            *gain = *change;
            *change = (int16_t)(*change - old);
        }
        add_light(&gouraud->memory, slot, start, changes, count, share->levels);
    }
    while (first < end && gains[first] == 0) {
        first++;
    }
    while (first < end && gains[end - 1] == 0) {
        end--;
    }
    share->first_site = (int16_t)first;
    share->end_site = (int16_t)end;
}

static void upload_changes(const sp_gouraud *gouraud, sp_gouraud_slot *slot) {
    if (slot->first_changed <= slot->last_changed) {
        const size_t first = (size_t)slot->first_changed / 4, count = (size_t)slot->last_changed / 4 + 1 - first;
        const size_t table = slot->mesh->first_table + first;
        gouraud->upload(gouraud->context, table, gouraud->memory.tables + table, count);
        slot->first_changed = INT16_MAX;
        slot->last_changed = -1;
    }
}

static void catch_up(const sp_gouraud *gouraud, sp_gouraud_slot *slot) {
    unsigned bit = 1;
    for (int id = 0; id < gouraud->light_count; id++, bit *= 2) {
        if (slot->changed & bit) {
            change_levels(&gouraud->memory, slot, id, gouraud->lights[id].levels);
            if ((slot->moved & bit) && sp_is_shining(&gouraud->lights[id])) {
                change_gains(gouraud, slot, id);
                slot->moved &= ~bit;
            }
        }
    }
    slot->changed = 0;
    upload_changes(gouraud, slot);
}

void sp_gouraud_update(sp_gouraud *gouraud) {
    for (size_t i = 0; i < gouraud->mesh_count; i++) {
        sp_gouraud_slot *slot = &gouraud->slots[i];
        slot->moved |= gouraud->moved;
        slot->changed |= gouraud->moved | gouraud->changed;
        if (slot->is_seen && slot->changed) {
            catch_up(gouraud, slot);
        }
    }
    gouraud->moved = gouraud->changed = 0;
}

void sp_gouraud_clear(sp_gouraud *gouraud) {
    static const int16_t DARK[3] = {0, 0, 0};
    for (size_t i = 0; i < gouraud->mesh_count; i++) {
        for (int id = 0; id < gouraud->light_count; id++) {
            change_levels(&gouraud->memory, &gouraud->slots[i], id, DARK);
        }
        upload_changes(gouraud, &gouraud->slots[i]);
    }
    gouraud->light_count = 0;
    gouraud->mesh_count = gouraud->polygon_count = gouraud->site_count = 0;
}
