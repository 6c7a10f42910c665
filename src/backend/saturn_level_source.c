/* level.c */
#include "backend/saturn_source.h"

/* On the SH-2. */
enum {
    MESH_BYTES = 28,
    MEMORY_BYTES = 28,
    LEVEL_BYTES = 28
};

#define TABLE_SHAPE "{{w, w, w, w}}"

void lp_write_saturn_quads(lp_c_source *source, const lp_exported_scene *exported) {
    const lp_saturn_level *level = &exported->lit.library;
    for (size_t i = 0; i < level->mesh_count; i++) {
        const sp_gouraud_mesh *mesh = &level->meshes[i];
        lp_write_c_array(source, (lp_c_array){"sp_point", LP_VECTOR_SHAPE, mesh->points, mesh->point_count},
                         "points_%zu", i);
        lp_write_c_array(source,
                         (lp_c_array){"sp_gouraud_polygon", "{{w, w, w, w}, w}", mesh->polygons, mesh->polygon_count},
                         "polygons_%zu", i);
    }
    lp_write_c_array(source, (lp_c_array){"uint16_t", "w", exported->colors, level->polygon_count}, "colors");
}

void lp_write_saturn_tables(lp_c_source *source, const lp_exported_scene *exported) {
    const lp_saturn_level *level = &exported->lit.library;
    for (size_t i = 0; i < level->mesh_count; i++) {
        const sp_gouraud_mesh *mesh = &level->meshes[i];
        const size_t count = mesh->polygons[mesh->polygon_count - 1].baked + 1U;
        lp_write_c_array(source, (lp_c_array){"sp_gouraud_table", TABLE_SHAPE, mesh->baked, count}, "baked_%zu", i);
    }
    lp_write_c_array(source, (lp_c_array){"sp_gouraud_table", TABLE_SHAPE, exported->lit.tables, level->polygon_count},
                     "tables");
}

static void write_lamp(lp_c_source *source, const sp_lamp *lamp) {
    lp_write_c(source, "    {");
    lp_write_c_field(source, "position", LP_VECTOR_SHAPE, &lamp->position);
    lp_write_c_field(source, "color", "{b, b, b}", lamp->color);
    lp_write_c(source, ".radius = %d, .strength = %d,\n     .intensity = %d, .has_shadows = %d, ", lamp->radius,
               lamp->strength, lamp->intensity, lamp->has_shadows);
    lp_write_c_field(source, "direction", LP_VECTOR_SHAPE, &lamp->direction);
    lp_write_c(source, ".degrees = %d},\n", lamp->degrees);
    source->bytes += sizeof *lamp;
}

void lp_write_saturn_level(lp_c_source *source, const lp_exported_scene *exported) {
    const lp_saturn_level *level = &exported->lit.library;
    lp_write_c(source, "\nSP_GOURAUD_MEMORY(memory, %zu, %zu);\n\nstatic sp_gouraud_mesh meshes[] = {\n",
               level->polygon_count, level->site_count);
    for (size_t i = 0; i < level->mesh_count; i++) {
        lp_write_c(source,
                   "    {.points = points_%zu, .polygons = polygons_%zu, .baked = baked_%zu, .point_count = %zu, "
                   ".polygon_count = %zu},\n",
                   i, i, i, level->meshes[i].point_count, level->meshes[i].polygon_count);
    }
    for (size_t i = 0; i < level->lamp_count; i++) {
        lp_write_c(source, "%s", i == 0 ? "};\n\nstatic const sp_lamp lamps[] = {\n" : "");
        write_lamp(source, &level->lamps[i]);
    }
    lp_write_c(source, "};\n\nconst sp_level sp_exported_level = {&memory, %zu, %zu, meshes, %s, colors, tables};\n",
               level->mesh_count, level->lamp_count, level->lamp_count ? "lamps" : "NULL");
    const size_t polygon_bytes = sizeof(sp_gouraud_table) + sizeof(int16_t[4]);
    const size_t site_bytes =
        sizeof(sp_gouraud_site) + sizeof(sp_gouraud_place) + sizeof(int16_t[SP_GOURAUD_MAX_LIGHTS]);
    source->bytes += level->polygon_count * polygon_bytes + level->site_count * site_bytes + MEMORY_BYTES +
                     level->mesh_count * MESH_BYTES + LEVEL_BYTES;
}
