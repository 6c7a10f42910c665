#include <stdio.h>
#include <sys/stat.h>

#include "scene/mesh_checks.h"

TEST(a_quad_keeps_its_corners_however_it_is_saved) {
    static const char *const files[] = {
        "v 0 0 0\nv 2 0 0\nv 2 0.5 0\nv 0 1 3\nf 2 3 4 1\n",
        "\xEF\xBB\xBFv 0 0 0\r\nv 2 0 0\r\nv 2 0.5 0\r\nv 0 1 3\r\nf 2 3 4 1",
        "# C:\\models\\\r  v 0 0 0\r\tV 2 0 0 # corner\rv 2 .5 0\rv 0 1 \\\r3\r\rf -3 -2 -1 -4 # wall\r",
        "v 0 0 0\nv 4 0 0 2\nv 2 0,5 0\nv 0 1 3\nl 1 2\np 1\ng wall\nf 02/1/1 +3/1/1 4/1/1 1/1/1\nf 1 2\n",
    };
    for (size_t i = 0; i < LP_COUNT_OF(files); i++) {
        const lp_mesh_file file = read_mesh(write_scratch("quad.OBJ", files[i]), true);
        assert_int_equal(file.part_count, 1);
        assert_int_equal(file.parts->mesh.face_count, 1);
        assert_vec3_near(corner_of(file.parts, 0, 0), 2, 0, 0, 0);
        assert_vec3_near(corner_of(file.parts, 0, 1), 2, 0.5, 0, 0);
        assert_vec3_near(corner_of(file.parts, 0, 2), 0, 1, 3, 0);
        assert_vec3_near(corner_of(file.parts, 0, 3), 0, 0, 0, 0);
        assert_rgb_near(file.parts->material.color, 0.5, 0.5, 0.5);
        assert_string_equal(warnings, "");
    }
}

TEST(larger_faces_become_triangles) {
    const lp_mesh_file file = read_mesh(
        write_scratch("l.obj", "v 2 1 0\nv 1 1 1e-6\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n"), true);
    double area = 0;
    for (size_t i = 0; i < file.parts->mesh.face_count; i++) {
        const lp_vec3 first = corner_of(file.parts, i, 0);
        area += fabs(lp_vec3_cross(lp_vec3_subtract(corner_of(file.parts, i, 1), first),
                                   lp_vec3_subtract(corner_of(file.parts, i, 2), first))
                         .z) /
                2;
        assert_int_equal(file.parts->mesh.faces[i][2], file.parts->mesh.faces[i][3]);
    }
    assert_near(area, 3, 1e-12);
    read_mesh(write_scratch("x.obj", "v 0 0 0\nv 4 0 0\nv 4 3 0\nv 2 -1 0\nv 0 3 0\nf 1 2 3 4 5\n"), true);
    assert_contains(warnings, "cross");
}

TEST(normals_are_unit_or_zero) {
    const lp_mesh mesh =
        read_mesh(write_scratch("n.obj", TRIANGLE_VERTICES "vn 0 0 2\nvn -nan(ind) 0 0\nvn 0 0 0\nf 1//1 2//2 3//3\n"),
                  true)
            .parts->mesh;
    assert_vec3_near(vector_of(mesh.normals[0]), 0, 0, 1, 0);
    assert_vec3_near(vector_of(mesh.normals[1]), 0, 0, 0, 0);
    assert_vec3_near(vector_of(mesh.normals[2]), 0, 0, 0, 0);
}

TEST(corners_share_a_vertex_only_if_all_their_numbers_agree) {
    const lp_mesh mesh =
        read_mesh(write_scratch("s.obj", "v 99 0 0\n" TRIANGLE_VERTICES
                                         "v 1 1 0\nvt 0 0\nvt 0.5 1\nf 2/1 3/1 4/1\nf 3/1 5 4/2\nf 1 2\n"),
                  true)
            .parts->mesh;
    assert_int_equal(mesh.vertex_count, 5);
    assert_int_equal(mesh.faces[1][0], mesh.faces[0][1]);
    assert_near(mesh.uvs[mesh.faces[0][2]][1], 0, 0);
    assert_near(mesh.uvs[mesh.faces[1][2]][1], 1, 0);
    assert_vec3_near(vector_of(mesh.positions[mesh.faces[1][2]]), 0, 1, 0, 0);
}

/* Large enough to be read in several pieces, with most line ends inside a statement. */
TEST(a_long_file_keeps_its_order_and_line_numbers) {
    enum {
        COUNT = 40000,
        LINES_EACH = 9
    };
    lp_error error = {0};
    char *text = LP_NEW(&test_arena, char, COUNT * 100, &error);
    char *end = text;
    for (int i = 0; i < COUNT; i++) {
        end += sprintf(end, "v %d \\\r\n0 \\\r\n0\r\nv %d 1 0\r\nv %d \\\r\n0 1\r\nf -3 \\\r\n%d \\\r\n-1\r\n", i, i, i,
                       3 * i + 2);
    }
    const lp_mesh_part *part = read_mesh(write_scratch("long.obj", text), true).parts;
    assert_int_equal(part->mesh.face_count, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        for (int corner = 0; corner < 3; corner++) {
            assert_vec3_near(corner_of(part, i, corner), (double)i, corner == 1, corner == 2, 0);
        }
    }
    sprintf(end, "v 1 2\n");
    check_refused(write_scratch("long.obj", text), lp_format(&test_arena, &error, "line %d: ", COUNT * LINES_EACH + 1));
}

TEST(materials_come_from_the_libraries) {
    assert_int_equal(mkdir(scratch_path("maps"), 0700), 0);
    write_texture("maps/old wood.pfm", 0.25F);
    write_scratch("first one.mtl", "\xEF\xBB\xBFnewmtl Material #1\r\n\tKd 0.25\r\n\tKe 1 1 1\r\n"
                                   "newmtl Material #2\r\nKd 0.6 0.6 0.6\r\nd 0.5\r\nmap_Kd maps\\old wood.pfm\r\n");
    write_scratch("maps/second.mtl", "newmtl bare\nmap_Kd -clamp off -s 2 3 -o 0.5 C:\\art\\old wood.pfm\n");
    const lp_mesh_file file = read_mesh(
        write_scratch("m.obj",
                      "mtllib first one.mtl maps/second.mtl\n" TRIANGLE_VERTICES "vt 1 0.25\nf 1 2 3\n"
                      "usemtl Material #1\nf 1 2 3\nusemtl Material #2\nf 1/1 2/1 3/1\nusemtl bare\nf 1/1 2/1 3/1\n"),
        true);
    assert_int_equal(file.part_count, 4);
    const double greys[] = {0.5, 0.25, 0.6, 1};
    for (size_t i = 0; i < 4; i++) {
        assert_rgb_near(file.parts[i].material.color, greys[i], greys[i], greys[i]);
    }
    assert_near(file.parts[2].material.texture->rgb[1], 0.25, 0);
    assert_ptr_equal(file.parts[2].material.texture, file.parts[3].material.texture);
    assert_near(file.parts[2].mesh.uvs[0][1], 0.25, 0);
    assert_near(file.parts[3].mesh.uvs[0][0], 2.5, 0);
    assert_near(file.parts[3].mesh.uvs[0][1], 0.75, 0);
    assert_int_equal(file.side_file_count, 3);
    assert_string_equal(file.side_files[2], scratch_path("maps/old wood.pfm"));
    assert_contains(warnings, "emission and transparency");
    assert_string_equal(strchr(warnings, '\n'), "\n");
}

TEST(side_files_are_needed_only_for_materials) {
    const char *path = write_scratch("s.obj", "mtllib s.mtl\n" TRIANGLE_VERTICES "vt 0 0\nusemtl a\nf 1/1 2/1 3/1\n");
    check_refused(path, "s.mtl: cannot read: No such file");
    const lp_mesh_file bare = read_mesh(path, false);
    assert_int_equal(bare.side_file_count, 0);
    assert_non_null(bare.parts->mesh.uvs);
    write_texture("bright.pfm", 2);
    assert_int_equal(mkfifo(scratch_path("pipe.png"), 0600), 0);
    static const char *const cases[][2] = {
        {"newmtl b\n", "defines the material \"a\""},
        {"newmtl a\nmap_Kd gone.png\n", "gone.png: cannot read"},
        {"newmtl a\nmap_Kd pipe.png\n", "not a regular file"},
        {"newmtl a\nmap_Kd bright.pfm\n", "bright.pfm: it holds the value 2"},
        {"newmtl a\nKd 255 0 0\n", "within 0..1"},
        {"newmtl a\nKd 1 O 0\n", "s.mtl: line 2: Kd needs"},
    };
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        write_scratch("s.mtl", cases[i][0]);
        check_refused(path, cases[i][1]);
    }
}

TEST(faults_are_named) {
    static const char *const cases[][2] = {
        {"", "empty"},
        {TRIANGLE_VERTICES "l 1 2 3\n", "no faces"},
        {"v 0 0\n" TRIANGLE_VERTICES "f 1 2 3\n", "line 1: \"v\" needs 3 numbers, not 2"},
        {TRIANGLE_VERTICES "v nan 0 0\nf 1 2 4\n", "line 4: \"nan\" is not a finite number"},
        {TRIANGLE_VERTICES "v 1e39 0 0\nf 1 2 4\n", "not finite"},
        {TRIANGLE_VERTICES "f 1 2 4\n", "line 4: a face names vertex 4, but there are 3"},
        {TRIANGLE_VERTICES "vt 0 0\nf 1/1 2/1 3/2\n", "line 5: a face names UV 2, but there are 1"},
        {TRIANGLE_VERTICES "f 1 2 3/1/1/1\n", "\"3/1/1/1\" names no vertex"},
        {TRIANGLE_VERTICES "f 0 1 2\n", "\"0\" names no vertex"},
        {TRIANGLE_VERTICES "f -4 1 2\n", "\"-4\" names no vertex"},
        {"v 0 0 0 255 0 0\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n", "scale it to 0..1"},
    };
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        check_refused(write_scratch("bad.obj", cases[i][0]), cases[i][1]);
    }
    check_refused(scratch_path("absent.obj"), "No such file");
    check_refused(write_scratch("model.dae", "<COLLADA/>"), "must end in .obj");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quad_keeps_its_corners_however_it_is_saved),
        cmocka_unit_test(larger_faces_become_triangles),
        cmocka_unit_test(normals_are_unit_or_zero),
        cmocka_unit_test(corners_share_a_vertex_only_if_all_their_numbers_agree),
        cmocka_unit_test(a_long_file_keeps_its_order_and_line_numbers),
        cmocka_unit_test(materials_come_from_the_libraries),
        cmocka_unit_test(side_files_are_needed_only_for_materials),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
