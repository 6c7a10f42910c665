#include "loading.h"

TEST(slips_of_syntax_have_a_place_and_a_cause) {
    static const char *const cases[][2] = {
        {"", "1:1: the file is empty"},
        {" \n", "2:1: the file is empty"},
        {"{\n  \"lights\": [],\n}", "3:1: the comma before this bracket"},
        {"{\r\n  \"lights\": [],\r\n}\r\n", "3:1: the comma before this bracket"},
        {"{\r  \"lights\": [],\r}", "3:1: the comma before this bracket"},
        {"{\"a\": [1, 2,]}", "1:13: the comma before this bracket"},
        {"{\n  // note\n}", "2:3: JSON has no comments"},
        {"{\"a\": 1 /* note */}", "1:9: JSON has no comments"},
        {"# note\n{}", "1:1: JSON has no comments"},
        {"{} // note", "1:4: JSON has no comments"},
        {"{'a': 1}", "1:2: JSON needs double quotes"},
        {"{\"a\": 'b'}", "1:7: JSON needs double quotes"},
        {"{\xE2\x80\x9C"
         "a\": 1}",
         "1:2: this character is not plain ASCII"},
        {"{\"a\": 1\n \"b\": 2}", "2:2: a comma is missing"},
        {"{\"a\": [{}{}]}", "1:10: a comma is missing"},
        {"{\"\xC3\xA9\": [1 2]}", "1:10: a comma is missing"},
        {"{\"a\" 1}", "1:6: a comma or a colon is missing"},
        {"{\"a\": \"b, \"c\": 1}", "1:12: a closing quote is missing"},
        {"{\"a\": 1,, \"b\": 2}", "1:9: a value is missing, or this comma is one too many"},
        {"{\"a\": }", "1:7: a value is missing"},
        {"{\"a\": [1}", "1:9: this bracket does not match"},
        {"{\"a\": [1]", "1:10: the text ends early"},
        {"{a: 1}", "1:2: keys and text need double quotes"},
        {"{\"a\": True}", "1:7: keys and text need double quotes"},
        {"{\"a\": .5}", "1:7: write numbers as in 0.5"},
        {"{\"a\": 2700K}", "1:11: expected a comma or a closing bracket"},
        {"{\"a\": \"c:\\data\"}", "1:10: a backslash must be doubled"},
        {"{}\n{\"lights\": []}", "2:1: text after the end"},
        {"void plastic grey", "1:1: this is not JSON"},
    };
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        assert_file_refused(write_scratch("scene.json", cases[i][0]), cases[i][1]);
    }
}

TEST(deep_nesting_is_refused) {
    static char text[100000];
    memset(text, '[', sizeof text - 1);
    assert_refused(text, "nested too deeply");
}

TEST(a_byte_order_mark_changes_nothing) {
    assert_int_equal(load("\xEF\xBB\xBF{\r\n\t'render': {'samples': 7}\r\n}\r\n\r\n")->render.samples, 7);
}

TEST(values_are_checked_against_their_tables) {
    static const char *const cases[][2] = {
        {"[]", "scene.json: must be an object in { }, not a list of 0"},
        {"{'Lights': []}", "scene.json: unknown key \"Lights\"; did you mean \"lights\"?"},
        {"{'lights': [], 'lights': []}", "scene.json: lights: this key is repeated"},
        {"{'lights': {}}", "lights: must be a list in [ ], not an object"},
        {"{'materials': []}", "materials: must be an object"},
        {"{'version': 2}", "version: must be 1, not 2"},
        {"{'up': 'Z'}", "up: unknown up \"Z\"; did you mean \"z\"?"},
        {"{'image': {'tone_map': 'aces'}}", "image.tone_map: unknown tone_map \"aces\"; choose from clip, filmic"},
        {"{'image': {'width': 1.5}}", "image.width: must be a whole number, not 1.5"},
        {"{'image': {'width': 30000, 'height': 30000}}", "scene.json: image: "},
        {"{'render': {'samples': null}}", "render.samples: must be a whole number, not null"},
        {"{'render': {'bounces': -1}}", "render.bounces: must be from 0 to 10000, not -1; for no limit, leave it out"},
        {"{'render': {'seed': 4294967296}}", "render.seed: must be at most 4294967295"},
        {LIGHT(""), "lights[0]: needs a \"type\": one of \"sun\", \"sky\""},
        {LIGHT("'Type': 'sky'"), "lights[0]: unknown key \"Type\"; did you mean \"type\"?"},
        {LIGHT("'type': 3"), "lights[0].type: must be text in quotes, not 3"},
        {LIGHT("'type': 'Omni'"), "lights[0].type: unknown type \"Omni\"; did you mean \"omni\"?"},
        {LIGHT("'type': 'sky', 'type': 'sun'"), "lights[0].type: this key is repeated"},
        {LIGHT("'type': 'sky'"), "lights[0]: needs \"luminance\""},
        {LIGHT("'type': 'sky', 'lumniance': 1"), "unknown key \"lumniance\"; did you mean \"luminance\"?"},
        {LIGHT("'type': 'sky', 'luminance': '1,5'"), "luminance: must be a number, not the text \"1,5\""},
        {LIGHT("'type': 'sky', 'shadows': 0"), "shadows: must be true or false, not 0"},
        {LIGHT("'type': 'omni', 'outer_angle': 9"), "(type \"spot\" takes it, but \"omni\" does not)"},
        {LIGHT("'type': 'omni', 'position': [0, 1]"), "position: must be a list of 3 numbers, not a list of 2"},
        {LIGHT("'type': 'omni', 'position': [0, 1e999, 0]"), "lights[0].position[1]: must be at most 1e+12, not inf"},
        {LIGHT("'type': 'omni', 'radius': 1e-20"), "radius: must be 0 or at least 1e-09"},
        {LIGHT("'type': 'omni', 'ies': 'lamps\\new.ies'"), "ies: holds a control character"},
        {LIGHT("'type': 'sun', 'to_sun': [0, 0, 0]"), "to_sun: is a direction"},
        {"{'lights': [{'type': 'sky', 'luminance': 1}, {'type': 'rect', 'width': -1}]}",
         "scene.json: lights[1].width: must be above 0, not -1"},
        {MATERIAL("'type': 'diffuse', 'color': [255, 0, 0]"),
         "materials.m.color[0]: must be from 0 to 1, not 255; colours are linear fractions, not bytes"},
    };
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

/* Whatever is done to a scene's text, it loads or the error names the file. */
TEST(damaged_scenes_fail_cleanly) {
    static const char whole[] =
        "{'camera': {'position': [0, 1, 5], 'look_at': [0, 1, 0]}, 'materials': {'m': {'type': 'cutoff', 'lobe': "
        "'flat'}}, 'shapes': [{'type': 'polygon', 'points': [[0,0,0], [2,0,0], [2,2,0], [1,1,0], [0,2,0]], 'material': "
        "'m', 'transform': {'scale': [1, 2, 3]}}], 'lights': [{'type': 'sun', 'illuminance': 1, 'time': "
        "'2024-06-21T12:00Z', 'latitude': 50, 'longitude': 8}]}";
    static const char letters[] = "{}[],:'\\ -0129e.m";
    uint64_t seed = 1;
    for (int trial = 0; trial < 1500; trial++) {
        char text[sizeof whole];
        memcpy(text, whole, sizeof whole);
        text[(int)random_between(&seed, 0, sizeof whole - 1)] = letters[(int)random_between(&seed, 0, sizeof letters)];
        lp_error error;
        if (!load_file(write_scene(text), &error)) {
            assert_contains(error.message, "scene.json:");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slips_of_syntax_have_a_place_and_a_cause),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(a_byte_order_mark_changes_nothing),
        cmocka_unit_test(values_are_checked_against_their_tables),
        cmocka_unit_test(damaged_scenes_fail_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
