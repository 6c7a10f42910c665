#include "loading.h"

TEST(an_empty_scene_has_the_defaults) {
    const lp_scene *scene = load("{}");
    assert_contains(warnings, "no light shines");
    assert_vec3_near(scene->up, 0, 1, 0, 0);
    assert_vec3_near(scene->north, 0, 0, -1, 0);
    assert_true(scene->image.width == 640 && scene->image.height == 360 && scene->image.white == 0);
    assert_true(scene->image.tone_map == LP_TONE_MAP_CLIP && scene->image.pixel_filter == LP_FILTER_BOX);
    assert_true(scene->render.samples == 64 && scene->render.seed == 0);
    assert_int_equal(scene->render.bounces, LP_UNLIMITED_BOUNCES);
    assert_int_equal(scene->file_count, 1);
    assert_string_equal(scene->files[0], scratch_path("scene.json"));
}

TEST(settings_are_read) {
    const lp_scene *scene = load("{'version': 1, '$schema': 'any', 'up': '-y', 'image': {'width': 3, 'height': 2, "
                                 "'white': 200, 'tone_map': 'filmic', 'pixel_filter': 'center'}, "
                                 "'render': {'samples': 1e3, 'seed': 4294967295, 'bounces': 0}}");
    assert_vec3_near(scene->north, 0, 0, 1, 0);
    assert_true(scene->image.width == 3 && scene->image.height == 2 && scene->image.white == 200);
    assert_true(scene->image.tone_map == LP_TONE_MAP_FILMIC && scene->image.pixel_filter == LP_FILTER_CENTER);
    assert_true(scene->render.samples == 1000 && scene->render.seed == UINT32_MAX && scene->render.bounces == 0);
}

TEST(a_camera_looks_where_it_is_told) {
    lp_camera camera = lp_scene_camera(load("{'camera': {'position': [5, 1, 0], 'look_at': [0, 1, 0]}}"));
    assert_vec3_near(camera.position, 5, 1, 0, 0);
    assert_vec3_near(camera.frame.x, 0, 0, -1, 1e-15);
    assert_vec3_near(camera.frame.y, 0, 1, 0, 1e-15);
    assert_near(camera.field_of_view, LP_PI / 4, 1e-15);

    camera = lp_scene_camera(
        load("{'camera': {'type': 'orthographic', 'height': 4, 'position': [0, 9, 0], 'look_at': [0, 0, 0]}}"));
    assert_true(camera.projection == LP_ORTHOGRAPHIC && camera.height == 4);
    assert_vec3_near(camera.frame.x, 1, 0, 0, 1e-15);
    assert_vec3_near(camera.frame.y, 0, 0, -1, 1e-15);

    camera = lp_scene_camera(load("{'camera': {'position': [0, 0, 1], 'look_at': [0, 0, 0], 'up': [3, 0, 7]}}"));
    assert_vec3_near(camera.frame.y, 1, 0, 0, 1e-15);
}

TEST(half_a_camera_is_refused) {
    assert_refused("{'camera': {'position': [0, 0, 1]}}", "camera: has \"position\", so it needs \"look_at\" too");
    assert_refused("{'camera': {'position': [1, 1, 1], 'look_at': [1, 1, 1]}}", "camera.look_at: is where the camera");
    assert_refused("{'camera': {'position': [0, 1, 0], 'look_at': [0, 0, 0], 'up': [0, 1, 0]}}",
                   "camera.up: lies along");
    assert_refused("{'camera': {'height': 2}}", "type \"orthographic\" takes it");
    assert_refused("{'camera': {'type': 'orthographic', 'position': [0, 0, 1], 'look_at': [0, 0, 0]}}",
                   "camera: needs \"height\"");
}

/* How far towards the picture's edge a point is seen: 1 is on it. */
static double share_of_view(const lp_scene *scene, lp_vec3 point) {
    const lp_camera camera = lp_scene_camera(scene);
    const lp_vec3 seen = lp_frame_project(&camera.frame, lp_vec3_subtract(point, camera.position));
    assert_true(seen.z < 0);
    const double half_height =
        camera.projection == LP_PERSPECTIVE ? -seen.z * tan(camera.field_of_view / 2) : camera.height / 2;
    return fmax(fabs(seen.y), fabs(seen.x) * scene->image.height / scene->image.width) / half_height;
}

#define BOX_AND_LAMP                                                                                                   \
    "'shapes': [{'type': 'box', 'min': [100, 0, 0], 'max': [108, 2, 3]}], "                                            \
    "'lights': [{'type': 'omni', 'position': [100, 5, 0], 'flux': 1}]}"

TEST(the_automatic_camera_frames_the_scene) {
    static const char *const texts[] = {"{" BOX_AND_LAMP, "{'up': 'z', 'camera': {'fov': 10}, " BOX_AND_LAMP,
                                        "{'up': '-y', 'camera': {'type': 'orthographic'}, " BOX_AND_LAMP};
    for (size_t i = 0; i < 2 * LP_COUNT_OF(texts); i++) {
        lp_scene *scene = load(texts[i / 2]);
        scene->image.width = i % 2 ? 100 : 1000;
        double widest = share_of_view(scene, scene->lights[0].omni.position);
        for (size_t vertex = 0; vertex < scene->shapes[0].mesh.vertex_count; vertex++) {
            widest = fmax(widest, share_of_view(scene, lp_shape_vertex(&scene->shapes[0], vertex)));
        }
        assert_true(widest > 0.6 && widest < 1);
        const lp_vec3 back = lp_scene_camera(scene).frame.z;
        assert_true(back.x > 0 && lp_vec3_dot(back, scene->north) < 0 && lp_vec3_dot(back, scene->up) > 0);
    }
    assert_near(share_of_view(load("{}"), (lp_vec3){0}), 0, 1e-12);
    assert_near(share_of_view(load(LIGHT("'type': 'omni', 'position': [4, 5, 6], 'flux': 1")), (lp_vec3){4, 5, 6}), 0,
                1e-12);
}

TEST(materials_are_read_in_order) {
    write_texel("half.pfm", 0.5F);
    const lp_scene *scene =
        load("{'materials': {'a': {'type': 'glossy', 'metallic': 1, 'texture': 'half.pfm', 'texture_repeat': [2, -3]}, "
             "'b': {'type': 'cutoff', 'plane': 'vertical', 'lobe': 'flat', 'color': [0.1, 0.2, 0.3]}, "
             "'c': {'type': 'emissive', 'luminance': 40, 'texture': 'half.pfm', 'texture_repeat': 4}}, "
             "'shapes': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1, 'material': 'c'}]}");
    const lp_material *a = &scene->materials[0], *b = a + 1, *c = a + 2;
    assert_true(a->type == LP_GLOSSY && a->glossy.metallic == 1 && a->glossy.roughness == 0.5 && a->color.g == 1);
    assert_true(a->texture->rgb[0] == 0.5F && a->texture_repeat[0] == 2 && a->texture_repeat[1] == -3);
    assert_true(b->cutoff.plane == LP_PLANE_VERTICAL && b->cutoff.lobe == LP_LOBE_FLAT && b->color.b == 0.3);
    assert_near(b->cutoff.max_incidence, 25 * LP_PI / 180, 1e-15);
    assert_string_equal(b->name, "b");
    assert_true(c->emissive.luminance == 40 && c->texture == a->texture && c->texture_repeat[1] == 4);
    assert_true(scene->shapes[0].material == 2 && scene->file_count == 2);
    assert_string_equal(warnings, "");
}

TEST(impossible_materials_are_refused) {
    assert_refused("{'materials': {'m': {'type': 'diffuse'}, 'm': {'type': 'glossy'}}}",
                   "materials.m: this name is rep");
    assert_refused(MATERIAL("'type': 'diffuse', 'texture': 'absent.png'"), "absent.png: cannot read");
    write_texel("bright.pfm", 1e9F);
    assert_refused(MATERIAL("'type': 'diffuse', 'texture': 'bright.pfm'"), "materials.m.texture: holds values up to");
    assert_non_null(load(MATERIAL("'type': 'emissive', 'luminance': 1, 'texture': 'bright.pfm'"))->materials->texture);
    assert_refused(MATERIAL("'type': 'emissive', 'luminance': 1e9, 'texture': 'bright.pfm'"), "is too bright");
    const float faults[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < LP_COUNT_OF(faults); i++) {
        write_texel("bad.pfm", faults[i]);
        assert_refused(MATERIAL("'type': 'emissive', 'luminance': 1, 'texture': 'bad.pfm'"), "finite and not negative");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_scene_has_the_defaults),       cmocka_unit_test(settings_are_read),
        cmocka_unit_test(a_camera_looks_where_it_is_told),       cmocka_unit_test(half_a_camera_is_refused),
        cmocka_unit_test(the_automatic_camera_frames_the_scene), cmocka_unit_test(materials_are_read_in_order),
        cmocka_unit_test(impossible_materials_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
