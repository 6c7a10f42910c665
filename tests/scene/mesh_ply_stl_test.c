#include "scene/mesh_checks.h"

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define FACE "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
#define TEXT_PLY "ply\nformat ascii 1.0\nelement vertex 3\n" XYZ
#define VERTICES "0 0 0\n1 0 0\n0 2 0\n"
#define FACET "facet normal 1 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 0\nendloop\nendfacet\n"

static const lp_mesh_part *read_triangle(const char *path) {
    const lp_mesh_file file = read_mesh(path, true);
    assert_int_equal(file.part_count, 1);
    assert_int_equal(file.parts->mesh.face_count, 1);
    assert_vec3_near(corner_of(file.parts, 0, 0), 0, 0, 0, 1e-30);
    assert_vec3_near(corner_of(file.parts, 0, 1), 1, 0, 0, 0);
    assert_vec3_near(corner_of(file.parts, 0, 2), 0, 2, 0, 0);
    assert_vec3_near(corner_of(file.parts, 0, 3), 0, 2, 0, 0);
    return file.parts;
}

TEST(text_ply_reads_however_it_is_saved) {
    static const char *const files[] = {
        TEXT_PLY FACE VERTICES "3 0 1 2",
        "\xEF\xBB\xBFPLY\r\ncomment first\r\nformat ascii 1.0\r\nelement vertex 3\r\n" XYZ FACE
        "\r\n0 0 0\r\n\r\n 1\t0 0\r0 2 0\r\n3 0 1 2\r\n\r\n",
        "ply\nformat ascii 1.0\nelement camera 1\nproperty float view\nelement vertex 3\nproperty float quality\n" XYZ
            FACE "9\n7 0 0 0\n7 1 0 0\nnan 0 2 0\n3 0 1 2\n",
    };
    for (size_t i = 0; i < LP_COUNT_OF(files); i++) {
        assert_rgb_near(read_triangle(write_scratch("t.ply", files[i]))->material.color, 0.5, 0.5, 0.5);
    }
    check_every_cut_is_refused("cut.ply", files[0], strlen(files[0]), 1);
}

TEST(binary_ply_may_start_with_a_line_feed) {
    static const char little[] = "ply\nformat binary_little_endian 1.0\nelement vertex 3\n" XYZ FACE "\n\0\0\0"
                                 "\0\0\0\0\0\0\0\0"
                                 "\0\0\x80\x3F"
                                 "\0\0\0\0\0\0\0\0"
                                 "\0\0\0\0"
                                 "\0\0\0\x40"
                                 "\0\0\0\0"
                                 "\3"
                                 "\0\0\0\0"
                                 "\1\0\0\0"
                                 "\2\0\0\0";
    static const char big[] =
        "ply\r\nformat binary_big_endian 1.0\r\nelement vertex 3\r\nproperty short x\r\nproperty uchar y\r\n"
        "property uchar z\r\nelement face 1\r\nproperty list uchar ushort vertex_index\r\nend_header\r\n"
        "\0\0\0\0"
        "\0\1\0\0"
        "\0\0\2\0"
        "\3\0\0\0\1\0\2";
    read_triangle(write_scratch_bytes("little.ply", little, sizeof little - 1));
    read_triangle(write_scratch_bytes("big.ply", big, sizeof big - 1));
    check_every_cut_is_refused("cut.ply", little, sizeof little - 1, 1);
}

TEST(binary_ply_holds_doubles_and_signed_numbers) {
    static const char big[] =
        "ply\nformat binary_big_endian 1.0\nelement vertex 1\nproperty double x\nproperty short y\n"
        "property float z\nproperty ushort green\n" FACE "\xC0\x04\0\0\0\0\0\0"
        "\xFE\xFF"
        "\x3F\xC0\0\0"
        "\x80\x80"
        "\3\0\0\0\0\0\0\0\0\0\0\0\0";
    const lp_mesh mesh = read_mesh(write_scratch_bytes("big.ply", big, sizeof big - 1), true).parts->mesh;
    assert_vec3_near(vector_of(mesh.positions[0]), -2.5, -257, 1.5, 0);
    assert_vec3_near(vector_of(mesh.colors[0]), 0, 0.2158605, 0, 1e-6);
}

TEST(ply_bytes_are_srgb_and_its_texture_is_found) {
    write_texture("skin.pfm", 0.5F);
    const char *path =
        write_scratch("c.ply", TEXT_PLY "comment TextureFile skin.pfm\nproperty uchar red\nproperty uchar green\n"
                                        "property uchar blue\nproperty float s\nproperty float t\n" FACE
                                        "0 0 0 255 128 0 0 0.25\n1 0 0 0 0 0 0 0\n0 2 0 0 0 0 0 0\n3 0 1 2\n");
    const lp_mesh_part *part = read_triangle(path);
    assert_vec3_near(vector_of(part->mesh.colors[0]), 1, 0.2158605, 0, 1e-6);
    assert_rgb_near(part->material.color, 1, 1, 1);
    assert_near(part->material.texture->rgb[1], 0.5, 0);
    assert_near(part->mesh.uvs[0][1], 0.25, 0);
    assert_null(read_mesh(path, false).parts->mesh.colors);
}

TEST(ply_faults_are_named) {
    static const char *const cases[][2] = {
        {TEXT_PLY, "no end_header"},
        {TEXT_PLY "end_header\n" VERTICES, "no faces"},
        {TEXT_PLY FACE VERTICES, "face 1 of 1: the file is cut short"},
        {TEXT_PLY FACE VERTICES "3 0 1 3\n", "line 13: face 1 of 1: it names vertex 3"},
        {TEXT_PLY FACE VERTICES "3 0 1 2\n3 0 1 2\n", "too low"},
        {TEXT_PLY FACE "0 0 0 0\n", "more numbers"},
        {TEXT_PLY FACE "inf 0 0\n1 0 0\n0 2 0\n3 0 1 2\n", "not finite"},
        {TEXT_PLY "property half w\n" FACE, "line 7: unknown type \"half\""},
        {TEXT_PLY "element tristrips 1\n" FACE, "triangle strips"},
        {"ply\nformat binary_little_endian 1.0\nelement vertex 2000000000\n" XYZ FACE, "cut short"},
    };
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        check_refused(write_scratch("bad.ply", cases[i][0]), cases[i][1]);
    }
}

TEST(text_stl_must_be_whole) {
    static const char text[] = "solid a\n" FACET "endsolid";
    const lp_mesh_part *part = read_triangle(write_scratch("t.stl", text));
    assert_null(part->mesh.normals);
    assert_rgb_near(part->material.color, 0.5, 0.5, 0.5);
    read_triangle(
        write_scratch("t.STL", "\xEF\xBB\xBF\r\nSOLID\r\nENDSOLID\r\nSOLID b\r\n" FACET "ENDSOLID b\r\n\r\n"));
    check_every_cut_is_refused("cut.stl", text, sizeof text - 1, 1);
    check_refused(write_scratch("bad.stl", "solid\nvertex 0 0 0\nvertex 1 0 0\nendloop\nendsolid\n"),
                  "line 4: a facet needs 3");
}

TEST(binary_stl_must_be_whole) {
    char bytes[134] = "solid, as some binary files say";
    bytes[80] = 1;
    memcpy(bytes + 84, (const float[12]){1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0}, 48);
    assert_null(read_triangle(write_scratch_bytes("b.stl", bytes, sizeof bytes))->mesh.normals);
    check_every_cut_is_refused("cut.stl", bytes, sizeof bytes, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_ply_reads_however_it_is_saved),
        cmocka_unit_test(binary_ply_may_start_with_a_line_feed),
        cmocka_unit_test(binary_ply_holds_doubles_and_signed_numbers),
        cmocka_unit_test(ply_bytes_are_srgb_and_its_texture_is_found),
        cmocka_unit_test(ply_faults_are_named),
        cmocka_unit_test(text_stl_must_be_whole),
        cmocka_unit_test(binary_stl_must_be_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
