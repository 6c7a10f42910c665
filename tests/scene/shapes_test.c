#include <stdio.h>

#include "loading.h"

#define POLYGON(points) SHAPE("'type': 'polygon', 'points': [" points "]")
#define TEXTURED(keys)                                                                                                 \
    "'materials': {'m': {'type': 'diffuse', 'texture': 'half.pfm'}}, 'shapes': [{'material': 'm', " keys "}]}"

/* Along the front's normal. */
static lp_vec3 face_area(const lp_shape *shape, size_t face) {
    const uint32_t *corners = shape->mesh.faces[face];
    const lp_vec3 one = lp_vec3_subtract(lp_shape_vertex(shape, corners[2]), lp_shape_vertex(shape, corners[0]));
    const lp_vec3 other = lp_vec3_subtract(lp_shape_vertex(shape, corners[3]), lp_shape_vertex(shape, corners[1]));
    return lp_vec3_scale(lp_vec3_cross(one, other), 0.5);
}

TEST(three_or_four_points_are_one_face) {
    const lp_scene *scene = load(POLYGON("[0,0,0], [2,0,0], [0,3,0], [0,0,0]"));
    assert_true(scene->shapes->mesh.face_count == 1 && scene->shapes->mesh.faces[0][3] == 2);
    assert_vec3_near(face_area(scene->shapes, 0), 0, 0, 3, 0);
    assert_null(scene->shapes->mesh.uvs);
    assert_true(scene->materials[scene->shapes->material].color.r == 0.5);

    static const char *const quads[] = {
        POLYGON("[0,0,0], [1,0,1], [1,1,0], [0,1,1]"), POLYGON("[0,0,0], [4,0,0], [1,1,0], [0,4,0]"),
        POLYGON("[4,0,0], [1,1,0], [0,4,0], [0,0,0]"), POLYGON("[0,0,0], [0.1,0.3,0], [0.3,0.9,0], [0,4,0]")};
    for (size_t i = 0; i < LP_COUNT_OF(quads); i++) {
        const lp_mesh *mesh = &load(quads[i])->shapes->mesh;
        assert_true(mesh->face_count == 1 && mesh->faces[0][3] == 3);
    }
}

TEST(larger_polygons_are_cut_and_mapped) {
    write_texel("half.pfm", 0.5F);
    const lp_shape *shape =
        load("{" TEXTURED("'type': 'polygon', 'points': [[0,0,0], [0,4,0], [-1,4,0], [-1,1,0], [-2,1,0], [-2,0,0]]"))
            ->shapes;
    double area = 0;
    for (size_t i = 0; i < shape->mesh.face_count; i++) {
        assert_true(face_area(shape, i).z > 0);
        area += face_area(shape, i).z;
    }
    assert_near(area, 5, 1e-12);
    assert_true(shape->mesh.uvs[3][0] == 0.25F && shape->mesh.uvs[3][1] == 0.5F);

    /* A regular pentagon on a slope, typed to the millimetre. */
    shape = load(POLYGON("[0.1,0.033,0], [0.031,0.024,0.095], [-0.081,-0.019,0.059], [-0.081,-0.035,-0.059], "
                         "[0.031,-0.003,-0.095]"))
                ->shapes;
    assert_int_equal(shape->mesh.face_count, 3);
}

TEST(impossible_shapes_are_refused) {
    static const char *const cases[][2] = {
        {POLYGON(""), "shapes[0].points: must be from 3 to"},
        {POLYGON("[0,0,0], [1,0,0], [0,0,0]"), "different points, not 2"},
        {POLYGON("0, 0, 0"), "points[0]: must be a list of 3 numbers"},
        {POLYGON("[0,0,0], [1,1,0], [1,0,0], [0,1,0]"), "bow tie"},
        {POLYGON("[0,0,0], [3,0,0], [0,1,0], [1,1,0.01]"), "bow tie"},
        {POLYGON("[200000.1,0.1,0], [200000.2,0.2,0], [200000.7,0.7,0]"), "no area"},
        {POLYGON("[0,0,0], [2,0,0], [2,2,0], [1,3,0.1], [0,2,0]"), "must lie in one plane"},
        {POLYGON("[0,0,0], [4,0,0], [4,3,0], [2,-1,0], [0,3,0]"), "cross"},
        {SHAPE("'type': 'box', 'min': [0, 1, 0], 'max': [1, 1, 1]"),
         "max: must be above \"min\" on every axis, but in y"},
        {SHAPE("'type': 'box', 'transform': {'scale': [1, 0, 1]}"), "transform.scale[1]: must be above 0 in size"},
        {SHAPE("'type': 'sphere', 'center': [0, 0, 0], 'radius': 1e7, 'transform': {'scale': 1e7}"), "reaches 1e+14 m"},
        {SHAPE("'type': 'mesh', 'file': 'a.obj', 'material': 'oak'"), "material: unknown material \"oak\"; define it"},
        {"{'materials': {'Oak': {'type': 'diffuse'}}, 'shapes': [{'type': 'mesh', 'file': 'a.obj', 'material': "
         "'oak'}]}",
         "did you mean \"Oak\"?"},
        {SHAPE("'type': 'mesh', 'file': 'absent.obj'"), "shapes[0].file: "},
    };
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

#define TEXTURED_BOX TEXTURED("'type': 'box', 'min': [-1, -2, -3], 'max': [1, 2, 3]")

TEST(box_faces_look_out_and_show_their_texture_upright) {
    write_texel("half.pfm", 0.5F);
    static const char *const texts[] = {"{" TEXTURED_BOX, "{'up': 'z', " TEXTURED_BOX, "{'up': '-y', " TEXTURED_BOX};
    for (size_t i = 0; i < LP_COUNT_OF(texts); i++) {
        const lp_scene *scene = load(texts[i]);
        const lp_shape *box = scene->shapes;
        assert_int_equal(box->mesh.face_count, 6);
        for (size_t face = 0; face < 6; face++) {
            const uint32_t *corners = box->mesh.faces[face];
            const lp_vec3 area = face_area(box, face);
            /* Each is the base of a pyramid that holds a sixth of the volume. */
            assert_near(lp_vec3_dot(area, lp_shape_vertex(box, corners[0])) / 3, 8, 1e-12);
            for (int corner = 0; corner < 4; corner++) {
                const float *uv = box->mesh.uvs[corners[corner]];
                assert_true((uv[0] == 1) == (corner == 1 || corner == 2) && (uv[1] == 1) == (corner >= 2));
            }
            const lp_vec3 rise = lp_vec3_subtract(lp_shape_vertex(box, corners[3]), lp_shape_vertex(box, corners[0]));
            const lp_vec3 top = lp_vec3_dot(area, scene->up) == 0 ? scene->up : scene->north;
            assert_near(lp_vec3_dot(lp_vec3_normalize(rise), top), 1, 1e-15);
        }
    }
}

TEST(transforms_scale_then_rotate_then_translate) {
    const lp_shape *shape = load(SHAPE("'type': 'polygon', 'points': [[1,1,1], [2,0,0], [0,3,0]], 'transform': "
                                       "{'scale': [1, 2, -3], 'rotate': [90, -270, 180], 'translate': [10, 20, 30]}"))
                                ->shapes;
    /* (1, 2, -3), then (1, 3, 2), (2, 3, -1) and (-2, -3, -1). */
    assert_vec3_near(lp_shape_vertex(shape, 0), 8, 17, 29, 0);
    shape = load(SHAPE("'type': 'polygon', 'points': [[1,0,0], [0,1,0], [0,0,1]], 'transform': "
                       "{'scale': 2, 'rotate': [0, 0, 30]}"))
                ->shapes;
    assert_vec3_near(lp_shape_vertex(shape, 0), sqrt(3), 1, 0, 1e-15);
}

TEST(a_sphere_has_its_pole_up) {
    const lp_shape *shape = load("{'up': 'z', 'shapes': [{'type': 'sphere', 'center': [1, 0, 0], 'radius': 2, "
                                 "'transform': {'scale': [3, 1, 5]}}]}")
                                ->shapes;
    assert_int_equal(shape->type, LP_SHAPE_SPHERE);
    assert_vec3_near(shape->scene_from_shape.axes.y, 0, 0, 10, 0);
    assert_near(lp_frame_determinant(&shape->scene_from_shape.axes), 6 * 2 * 10, 0);
    assert_vec3_near(lp_shape_bounds(shape).low, -3, -2, -10, 0);
}

TEST(a_mesh_is_read_once_and_keeps_its_materials) {
    write_scratch("two.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
    write_scratch("two.obj", "mtllib two.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
                             "usemtl red\nf 1 2 3\nusemtl blue\nf 1 2 4\n");
    const lp_scene *scene = load("{'materials': {'m': {'type': 'glossy'}}, 'shapes': ["
                                 "{'type': 'mesh', 'file': 'two.obj'}, "
                                 "{'type': 'mesh', 'file': 'two.obj', 'transform': {'translate': [5, 0, 0]}}, "
                                 "{'type': 'mesh', 'file': 'two.obj', 'material': 'm'}]}");
    const lp_shape *shapes = scene->shapes;
    assert_true(scene->shape_count == 5 && scene->material_count == 3 && scene->file_count == 3);
    assert_true(scene->materials[shapes[2].material].color.r == 1 && scene->materials[shapes[3].material].color.b == 1);
    assert_true(shapes[4].material == 0 && shapes[4].mesh.face_count == 2);
    assert_ptr_equal(shapes[0].mesh.faces, shapes[2].mesh.faces);
    assert_vec3_near(lp_shape_bounds(&shapes[2]).high, 6, 1, 0, 0);

    write_texel("half.pfm", 0.5F);
    assert_refused("{" TEXTURED("'type': 'mesh', 'file': 'two.obj'"), "two.obj has faces without UVs");
}

static const char *write_repeated(const char *name, const char *head, const char *item, int count, const char *tail) {
    const char *path = write_scratch(name, head);
    FILE *stream = fopen(path, "a");
    require(stream, "cannot write %s", path);
    for (int i = 0; i < count; i++) {
        fputs(item, stream);
    }
    fputs(tail, stream);
    fclose(stream);
    return path;
}

TEST(each_use_of_a_mesh_counts_towards_the_limit) {
    write_repeated("many.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n", "f 1 2 3 4\n", 10000, "");
#define USE "{\"type\": \"mesh\", \"file\": \"many.obj\"}"
    assert_file_refused(write_repeated("scene.json", "{\"shapes\": [" USE, "," USE, 10000, "]}"),
                        "shapes[10000]: takes the scene past the limit of 200000000 triangles");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_or_four_points_are_one_face),
        cmocka_unit_test(larger_polygons_are_cut_and_mapped),
        cmocka_unit_test(impossible_shapes_are_refused),
        cmocka_unit_test(box_faces_look_out_and_show_their_texture_upright),
        cmocka_unit_test(transforms_scale_then_rotate_then_translate),
        cmocka_unit_test(a_sphere_has_its_pole_up),
        cmocka_unit_test(a_mesh_is_read_once_and_keeps_its_materials),
        cmocka_unit_test(each_use_of_a_mesh_counts_towards_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
