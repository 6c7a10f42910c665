#include "light/profile_table.h"

#include "photometry/beam.h"
#include "photometry/lookup.h"

struct lp_profile_table {
    lp_profile_table *next;
    lp_profile_lookup lookup;
    double reach; /* rad */
};

const lp_profile_table *lp_prepare_profile(lp_light_workshop *workshop, const lp_profile *profile) {
    for (const lp_profile_table *made = workshop->store->profile_tables; made; made = made->next) {
        if (made->lookup.profile == profile) {
            return made;
        }
    }
    lp_profile_table *table = LP_NEW(&workshop->store->arena, lp_profile_table, 1, workshop->error);
    if (!table || !lp_prepare_lookup(&workshop->store->arena, profile, &table->lookup, workshop->error)) {
        return NULL;
    }
    table->reach = lp_radians(lp_lit_angle(profile));
    table->next = workshop->store->profile_tables;
    return workshop->store->profile_tables = table;
}

lp_floats lp_read_profile_table(const lp_profile_table *table, const lp_vec3_lanes *direction) {
    return lp_look_up_profile(&table->lookup, *direction);
}

double lp_profile_reach(const lp_profile_table *table) {
    return table->reach;
}
