/* Reading Radiance's scene and view files. */
#include "scene/loading.h"
#include "scene/polygon.h"
#include "scene/radiance/view.h"

#define GREY "void plastic grey 0 0 5 .5 .5 .5 0 0\n"
#define LAMP "void light lamp 0 0 3 2 1 .5\n"

static lp_scene *load_rad(const char *text) {
    lp_error error;
    lp_scene *scene = load_file(write_scratch("scene.rad", text), &error);
    assert_ok(scene, error);
    return scene;
}

static const lp_material *material_of(const lp_scene *scene, size_t shape) {
    return &scene->materials[scene->shapes[shape].material];
}

static int count_patterns(const lp_material *material) {
    int count = 0;
    for (const lp_pattern *pattern = material->radiance ? material->radiance->patterns : NULL; pattern;
         pattern = pattern->next) {
        count++;
    }
    return count;
}

TEST(layout_means_nothing) {
    const char *const texts[] = {"void plastic sphere 0 0 5 .1 .2 .3 0 0 sphere sphere sphere 0 0 4 1 2 3 4",
                                 "\xEF\xBB\xBF# A title\r\n\r\nvoid plastic 'a b'\r\n0\r\n0\r\n5\t.1 .2 .3 0 0 # it's "
                                 "red\r\n\"a b\" sphere s\r\n"
                                 "0 0 4 +1 2. 30e-1\r\n4\r\n#end",
                                 "# old\rvoid plastic m 0 0 5 .1 .2 .3 0 0\r# ends\rm sphere s 0 0 4 1 2 3 4\r"};
    for (size_t i = 0; i < LP_COUNT_OF(texts); i++) {
        const lp_scene *scene = load_rad(texts[i]);
        assert_true(scene->shape_count == 1 && material_of(scene, 0)->type == LP_DIFFUSE);
        assert_near(material_of(scene, 0)->color.b, 0.3, 0);
        assert_vec3_near(lp_shape_bounds(scene->shapes).high, 5, 6, 7, 0);
        assert_vec3_near(scene->up, 0, 0, 1, 0);
    }
}

TEST(a_name_stands_for_its_latest_definition) {
    const lp_scene *scene = load_rad(GREY "grey sphere a 0 0 4 0 0 0 1  void alias old grey\n"
                                          "void plastic grey 0 0 5 .2 .2 .2 0 0  grey sphere b 0 0 4 0 0 0 1\n"
                                          "old sphere c 0 0 4 0 0 0 1  void sphere unseen 0 0 4 0 0 0 1");
    assert_int_equal(scene->shape_count, 3);
    for (size_t i = 0; i < 3; i++) {
        assert_near(material_of(scene, i)->color.r, i == 1 ? 0.2 : 0.5, 0);
    }
}

TEST(an_alias_takes_its_own_modifier_unless_it_inherits) {
    const lp_scene *scene = load_rad("void brightfunc one 2 Px . 0 0  one brightfunc two 2 Py . 0 0\n"
                                     "two plastic both 0 0 5 .5 .5 .5 0 0  void alias bare both  one alias half both\n"
                                     "inherit alias same both  both brightfunc over 2 Pz . 0 0\n"
                                     "bare sphere s 0 0 4 0 0 0 1  half sphere s 0 0 4 0 0 0 1\n"
                                     "same sphere s 0 0 4 0 0 0 1  over sphere s 0 0 4 0 0 0 1");
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(count_patterns(material_of(scene, i)), i);
    }
}

TEST(included_files_are_one_stream_turned_to_the_scenes_up) {
    write_scratch("materials.mat", GREY LAMP);
    write_scratch("shapes.rad", "grey cone c 0 0 8 1 2 3 1 2 5 1 0  lamp source sun 0 0 4 0 3 4 60");
    const lp_scene *scene =
        load("{'up': 'y', 'include': ['materials.mat', 'shapes.rad'],"
             "'shapes': [{'type': 'sphere', 'center': [0, 0, 0], 'radius': 1, 'material': 'grey'}]}");
    assert_vec3_near(lp_shape_bounds(scene->shapes).low, 0, 3, -3, 1e-12);
    assert_vec3_near(lp_shape_bounds(scene->shapes).high, 2, 5, -1, 1e-12);
    assert_vec3_near(scene->lights[0].sun.to_sun, 0, 0.8, -0.6, 1e-15);
    assert_relative(scene->lights[0].sun.illuminance * scene->lights[0].tint.g, 179 * LP_PI / 4, 1e-12);
    assert_int_equal(scene->shapes[1].material, scene->shapes[0].material);
    assert_int_equal(scene->file_count, 3);
    assert_refused("{'include': ['materials.mat']}", "needs \"up\"");
    assert_refused("{'up': 'z', 'include': 'shapes.rad'}",
                   "shapes.rad: line 1: cone \"c\": its modifier \"grey\" is not");
    assert_refused("{'up': 'z', 'include': 'materials.mat', 'materials': {'grey': {'type': 'diffuse'}}}",
                   "materials.grey: an included file has a material of this name");
}

static double area_of(const lp_shape *shape) {
    double area = 0;
    for (size_t i = 0; i < shape->mesh.face_count; i++) {
        lp_vec3 corners[4];
        for (int corner = 0; corner < 4; corner++) {
            corners[corner] = lp_shape_vertex(shape, shape->mesh.faces[i][corner]);
        }
        area += lp_polygon_normal(corners, 4).z / 2;
    }
    return area;
}

TEST(a_point_is_inside_a_polygon_by_an_odd_count_of_edges) {
#define SQUARE "0 0 0  4 0 0  4 4 0  0 4 0  0 0 0 "
    const struct {
        const char *points;
        double area;
    } cases[] = {{"18  0 0 0  2 0 0  2 1 0  1 1 0  1 2 0  0 2 0", 3},
                 {"12  0 0 0  2 1 0  4 0 0  2 4 0", 6},
                 {"30 " SQUARE "1 1 0  1 2 0  3 2 0  3 1 0  1 1 0", 14},
                 {"30 " SQUARE "1 1 0  3 1 0  3 2 0  1 2 0  1 1 0", 14}, /* the hole runs the same way */
                 {"30 " SQUARE "3 2 0  3 1 0  1 1 0  1 2 0  3 2 0", 14}, /* the seam crosses it */
                 {"12  0 0 0  4 0 0  1 3 0  3 3 0", 5},                  /* a bow tie */
                 {"12  0 0 0  0 1 0  1 1 0  1 0 0", -1}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        const char *text = lp_format(&test_arena, &(lp_error){0}, GREY "grey polygon p 0 0 %s", cases[i].points);
        assert_near(area_of(load_rad(text)->shapes), cases[i].area, 1e-7);
    }
}

TEST(surfaces_without_area_get_one_warning) {
    const lp_scene *scene = load_rad(GREY LAMP "grey polygon p 0 0 9 0 0 0 1 1 1 2 2 2\ngrey sphere s 0 0 4 0 0 0 0\n"
                                               "grey cylinder c 0 0 7 1 1 1 1 1 1 1\nlamp sphere b 0 0 4 0 0 0 -1");
    assert_true(scene->shape_count == 1 && scene->shapes[0].is_inside_out);
    assert_contains(warnings, "line 3: this surface has no area, so no ray meets it (3 such");
}

TEST(mistakes_are_refused_with_their_line) {
    const char *const cases[][2] = {
        {GREY "\n!genbox grey b 1 1 1", "line 3: \"!genbox grey b 1 1 1\" is a command"},
        {"!gensky 1 1 12", "xform -e"},
        {GREY "void dielectric water 0 0 5 1 1 1 1.3 0", "line 2: dielectric \"water\": this type is not supported"},
        {"void Plastic p 0 0 5 1 1 1 0 0", "did you mean \"plastic\"?"},
        {"void plastic p 0 0 4 1 1 1 0", "needs 5 real arguments, not 4 (R G B, specularity, roughness)"},
        {"void plastic p\n0\n0\n5 0,5 1 1 0 0", "line 4: plastic \"p\": expected a real argument, not \"0,5\""},
        {"void plastic p 0 0 5 # red\n1 0 0 0 0", "only between primitives"},
        {"void plastic p 0 1 7 5 1 0 0 0 0", "must be 0, not 1"},
        {"void plastic p 0 0 5 1 0 0 0 0 7\n" GREY, "the count before it may be too low"},
        {"void plastic p 0 0 5 1 0 0 1.5 0", "its specularity must be from 0 to 1, not 1.5"},
        {"void light l 0 0 3 -1 0 0", "its red must be from 0"},
        {"void plastic p 0 0 1e15 1", "the file ends before that many"},
        {"void plastic", "the file ends before the primitive's name"},
        {"void plastic 'p 0 0 5 1 1 1 0 0", "a quote is never closed"},
        {GREY "grey plastic p 0 0 5 1 1 1 0 0", "cannot be modified by another"},
        {GREY "grey polygon p 0 0 10 0 0 0 1 0 0 0 1 0 1", "needs x y z for each point"},
        {GREY "grey source s 0 0 4 0 0 1 180", "must be a light or a glow"},
        {GREY "grey ring r 0 0 8 0 0 0 0 0 0 0 1", "its direction has a length of 0"},
        {GREY "grey sphere s 0 0 4 1e13 0 0 1", "past the limit"},
        {LAMP "lamp source s 0 0 4 0 0 1 400", "at most 360"},
        {"void brightfunc b 2 1 . 0 0 b sphere s 0 0 4 0 0 0 1", "a pattern with no material"},
        {"void brightfunc b 2 f absent.cal 0 0", "absent.cal"},
        {"void brightfunc b 3 1 . -q 0 0", "-q"},
        {"void alias a b", "\"b\" is not defined"}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        assert_file_refused(write_scratch("bad.rad", cases[i][0]), cases[i][1]);
    }
}

TEST(damaged_files_load_or_are_refused) {
    static const char whole[] =
        GREY LAMP "void brightfunc b 2 'Px + 1' . 0 0 b alias g grey # note\n"
                  "g polygon p 0 0 18 0 0 0 4 0 0 4 4 0 2 1 0 1 3 0 0 4 0\n"
                  "lamp polygon q 0 0 12 0 0 1 1 0 1 1 1 1 0 1 1 lamp cup c 0 0 8 0 0 0 0 0 1 1 2";
    static const char letters[] = "0123456789 -.e'#!\n";
    uint64_t seed = 1;
    int loaded = 0;
    for (int i = 0; i < 400; i++) {
        char text[sizeof whole];
        memcpy(text, whole, sizeof whole);
        text[(size_t)random_between(&seed, 0, sizeof whole - 1)] =
            letters[(size_t)random_between(&seed, 0, sizeof letters)];
        lp_error error;
        const bool is_loaded = load_file(write_scratch("damaged.rad", text), &error) != NULL;
        require(is_loaded || strstr(error.message, "damaged.rad: line "), "%s", error.message);
        loaded += is_loaded;
    }
    assert_in_range(loaded, 40, 360);
}

static const char *view_error(const char *name, const char *text, lp_scene *scene) {
    static lp_error error;
    return lp_read_view_file(write_scratch(name, text), scene, &error) ? "" : error.message;
}

TEST(a_view_is_found_among_other_options) {
    const char *const cases[][2] = {
        {"a.vf", "rvu -vtl -vp 1 2 3 -vd 2 0 0 -vu 0 0 1 -vh 4 -vv 1 -vo 0 -va 0 -vs 0 -vl 0\n"},
        {"a.vf",
         "\xEF\xBB\xBF# -vtc\r\nThe hall\r\nrpict -x 512 -vta -vp 0 0 0 -av 1 1 1\r\n-vtl\t-vp 1 2 3 -vd 1 0 0 -vh 4 "
         "-vv 1 # near"},
        {"a.hdr", "#?RADIANCE\nrpict -vf x.vf\nVIEW= -vtl -vp 1 2 3 -vd 1 0 0 -vh 4 -vv 1\n\nVIEW= -vtc"}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        lp_scene *scene = load("{'up': 'y'}");
        assert_string_equal(view_error(cases[i][0], cases[i][1], scene), "");
        assert_true(scene->has_camera && scene->camera.projection == LP_ORTHOGRAPHIC && scene->camera.height == 1);
        assert_vec3_near(scene->camera.position, 1, 3, -2, 0);
        assert_vec3_near(scene->camera.frame.y, 0, 1, 0, 0);
        assert_true(scene->image.width == 640 && scene->image.height == 160 && scene->file_count == 2);
    }
}

TEST(bad_views_are_refused) {
    const char *const cases[][2] = {{"rvu -vts", "line 1: the view type -vts is not supported"},
                                    {"rvu\n-vp 1 2 -vd 0 1 0", "line 2: -vp needs 3 numbers after it, not \"-vd\""},
                                    {"rvu -vh 45 30", "not \"30\""},
                                    {"rvu -vh 4,5", "needs a number"},
                                    {"rvu -vf other.vf", "-vf is not one of"},
                                    {"rvu -VH 30", "-VH is not one of"},
                                    {"rvu \xE2\x80\x93vh 30 -vv 30", "a plain -"},
                                    {"rvu -vd 0 0 -1", "must not be parallel"},
                                    {"rvu -vtv -vh 180", "at most 179.999"},
                                    {"rvu -vo 2 -va 1", "-va must be 0 or beyond"},
                                    {"rpict -ab 2", "holds no view"}};
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        const char *message = view_error("bad.vf", cases[i][0], load("{}"));
        assert_contains(message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layout_means_nothing),
        cmocka_unit_test(a_name_stands_for_its_latest_definition),
        cmocka_unit_test(an_alias_takes_its_own_modifier_unless_it_inherits),
        cmocka_unit_test(included_files_are_one_stream_turned_to_the_scenes_up),
        cmocka_unit_test(a_point_is_inside_a_polygon_by_an_odd_count_of_edges),
        cmocka_unit_test(surfaces_without_area_get_one_warning),
        cmocka_unit_test(mistakes_are_refused_with_their_line),
        cmocka_unit_test(damaged_files_load_or_are_refused),
        cmocka_unit_test(a_view_is_found_among_other_options),
        cmocka_unit_test(bad_views_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
