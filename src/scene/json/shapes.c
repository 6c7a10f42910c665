/* Shapes, and the transforms that place them. */
#include "scene/json/loader.h"

static const lp_field transform_fields[] = {
    {"scale", LP_KIND_FACTORS_3, LP_ANY_LENGTH, .fallback = 1,
     .about = "One factor, or one for each axis. A negative one mirrors."},
    {"rotate", LP_KIND_TRIPLE, .range = {-1e6, 1e6}, .about = "Degrees about x, then y, then z, through the origin."},
    {"translate", LP_KIND_TRIPLE, .range = LP_ANY_COORDINATE, .about = "Metres."},
    {0},
};

static const lp_field shape_fields[] = {
    {"material", .kind = LP_KIND_TEXT,
     .about = "A name from materials, or from an included file. Default: diffuse 0.5, or a mesh's own."},
    {"transform", LP_KIND_OBJECT, .forms = LP_ONE_FORM(transform_fields),
     .about = "Scales, then rotates, then translates."},
    {0},
};

static const lp_field polygon_fields[] = {
    {"points", LP_KIND_TRIPLES, LP_ANY_COORDINATE, .presence = LP_REQUIRED,
     .about = "The corners in metres, anticlockwise as seen from the front."},
    {0},
};

static const lp_field box_fields[] = {
    {"min", LP_KIND_TRIPLE, LP_ANY_COORDINATE, .presence = LP_REQUIRED,
     .about = "The corner that is lowest on every axis, in metres."},
    {"max", LP_KIND_TRIPLE, LP_ANY_COORDINATE, .presence = LP_REQUIRED, .about = "The opposite corner, in metres."},
    {0},
};

static const lp_field sphere_fields[] = {
    {"center", LP_KIND_TRIPLE, LP_ANY_COORDINATE, .presence = LP_REQUIRED, .about = "Metres."},
    {"radius", LP_KIND_NUMBER, LP_ANY_LENGTH, .presence = LP_REQUIRED, .about = "Metres."},
    {0},
};

static const lp_field mesh_fields[] = {
    {"file", LP_KIND_TEXT, .presence = LP_REQUIRED, .about = "An OBJ, PLY, glTF, STL or FBX file."},
    {0},
};

enum {
    POLYGON,
    BOX,
    SPHERE,
    MESH
};

const lp_form lp_shape_forms[] = {
    [POLYGON] = {"polygon", .tables = {polygon_fields, shape_fields},
                 .about = "Flat and perhaps concave, or any four points."},
    [BOX] = {"box", .tables = {box_fields, shape_fields},
             .about = "With its edges along the axes, before the transform."},
    [SPHERE] = {"sphere", .tables = {sphere_fields, shape_fields}, .about = "Exact, and usable from inside."},
    [MESH] = {"mesh", .tables = {mesh_fields, shape_fields}, .about = "From a file."},
    {0},
};

static lp_transform rotation_about(int axis, double degrees) {
    const double c = lp_cosine_of_degrees(degrees);
    const double s = lp_sine_of_degrees(degrees);
    const lp_frame rotations[] = {
        {{1, 0, 0}, {0, c, s}, {0, -s, c}},
        {{c, 0, -s}, {0, 1, 0}, {s, 0, c}},
        {{c, s, 0}, {-s, c, 0}, {0, 0, 1}},
    };
    return (lp_transform){.axes = rotations[axis]};
}

static lp_transform read_transform(const lp_object *shape) {
    const lp_object object = lp_get_object(shape, "transform");
    const lp_vec3 scale = lp_get_vector(&object, "scale");
    const lp_vec3 angles = lp_get_vector(&object, "rotate");
    lp_transform transform = {.axes = {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}};
    for (int axis = 0; axis < 3; axis++) {
        const lp_transform rotation = rotation_about(axis, lp_vec3_at(angles, axis));
        transform = lp_transform_compose(&rotation, &transform);
    }
    transform.translation = lp_get_vector(&object, "translate");
    return transform;
}

/* Counts what an item of the list adds to the scene. */
static bool check_limits(lp_loader *loader, const lp_object *object, lp_bounds bounds, size_t triangle_count) {
    return lp_count_geometry(loader, bounds, triangle_count) || LP_FAIL_UNDER(object, NULL);
}

static bool add_shape(lp_loader *loader, const lp_object *object, const lp_shape *shape) {
    return lp_add_shape(loader, shape) || LP_FAIL_UNDER(object, NULL);
}

/* With all that need not be worked out again when the file is used again. */
typedef struct known_mesh {
    lp_mesh_file file;
    size_t first_material; /* of its own, one to a part */
    size_t triangle_count;
    lp_bounds bounds;
} known_mesh;

static bool read_mesh_file(lp_loader *loader, const char *path, bool keep_materials, known_mesh *mesh) {
    bool read = lp_read_mesh_file(&loader->scene->arena, path, keep_materials, &mesh->file, loader->error);
    mesh->first_material = loader->scene->material_count;
    mesh->bounds = LP_EMPTY_BOUNDS;
    for (size_t i = 0; read && i < mesh->file.part_count; i++) {
        const lp_mesh_part *part = &mesh->file.parts[i];
        const lp_shape shape = {LP_SHAPE_MESH, .scene_from_shape = part->file_from_part, .mesh = part->mesh};
        mesh->bounds = lp_bounds_join(mesh->bounds, lp_shape_bounds(&shape));
        mesh->triangle_count += lp_count_triangles(&part->mesh);
        read = !keep_materials || lp_add_material(loader, &part->material);
    }
    for (size_t i = 0; read && i < mesh->file.side_file_count; i++) {
        read = lp_note_file(loader, mesh->file.side_files[i]);
    }
    return read;
}

static lp_transform place_mesh(const lp_scene *scene, const lp_object *object) {
    const lp_transform placement = read_transform(object);
    const lp_transform mirror = lp_mesh_mirror(scene);
    return lp_transform_compose(&placement, &mirror);
}

static bool read_mesh(lp_loader *loader, const lp_object *object) {
    const bool keep_materials = !lp_get(object, "material");
    size_t material = 0;
    if (!keep_materials && !lp_find_material(loader, object, &material)) {
        return false;
    }
    const char *new_path;
    const lp_name_kind kind = keep_materials ? LP_NAME_MESH_WITH_MATERIALS : LP_NAME_BARE_MESH;
    known_mesh *mesh = lp_look_up_file(loader, object, "file", kind, sizeof *mesh, &new_path);
    if (!mesh || (new_path && !read_mesh_file(loader, new_path, keep_materials, mesh))) {
        return LP_FAIL_UNDER(object, "file");
    }
    const lp_transform scene_from_file = place_mesh(loader->scene, object);
    bool read = check_limits(loader, object, lp_transform_bounds(&scene_from_file, mesh->bounds), mesh->triangle_count);
    for (size_t i = 0; read && i < mesh->file.part_count; i++) {
        const lp_mesh_part *part = &mesh->file.parts[i];
        lp_shape shape = {LP_SHAPE_MESH, keep_materials ? mesh->first_material + i : material,
                          lp_transform_compose(&scene_from_file, &part->file_from_part), .mesh = part->mesh};
        const lp_material *used = &loader->scene->materials[shape.material];
        if (used->texture && !shape.mesh.uvs) {
            return LP_FAIL_AT(object, "material",
                              "\"%.80s\" has a texture, but %s has faces without UVs; export it with them", used->name,
                              lp_get_text(object, "file"));
        }
        shape.mesh.uvs = used->texture ? shape.mesh.uvs : NULL;
        read = add_shape(loader, object, &shape);
    }
    return read;
}

/* The pole is up, and the middle of the texture faces south. */
static lp_transform place_sphere(const lp_scene *scene, const lp_object *object) {
    const double radius = lp_get_number(object, "radius");
    return (lp_transform){{{radius, 0, 0}, lp_vec3_scale(scene->up, radius), lp_vec3_scale(scene->north, -radius)},
                          lp_get_vector(object, "center")};
}

static bool read_typed_shape(lp_loader *loader, const lp_object *object) {
    lp_shape shape = {LP_SHAPE_MESH, .scene_from_shape = read_transform(object)};
    if (!lp_find_material(loader, object, &shape.material)) {
        return false;
    }
    const bool is_textured = loader->scene->materials[shape.material].texture != NULL;
    shape.is_inside_out = object->type != SPHERE && lp_is_left_handed(loader->scene);
    if (object->type == SPHERE) {
        const lp_transform placement = place_sphere(loader->scene, object);
        shape.type = LP_SHAPE_SPHERE;
        shape.scene_from_shape = lp_transform_compose(&shape.scene_from_shape, &placement);
    } else if (!(object->type == BOX ? lp_read_box : lp_read_polygon)(loader, object, is_textured, &shape.mesh)) {
        return false;
    }
    return check_limits(loader, object, lp_shape_bounds(&shape), lp_count_triangles(&shape.mesh)) &&
           add_shape(loader, object, &shape);
}

bool lp_read_shapes(lp_loader *loader, const lp_object *root) {
    bool read = true;
    for (const cJSON *item = lp_get_items(root, "shapes"); read && item; item = item->next) {
        const lp_object object = lp_match_form(root->document, item, lp_shape_forms);
        read = object.type == MESH ? read_mesh(loader, &object) : read_typed_shape(loader, &object);
    }
    return read;
}
