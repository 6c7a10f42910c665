#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <stdio.h>

#include "base/file.h"
#include "scene/mesh_checks.h"

/* Single quotes stand for double ones. The buffer holds a triangle's positions, UVs and colours, then bad indices. */
static const char *write_gltf(const char *nodes, const char *attributes, const char *primitive, const char *more) {
    const struct {
        float numbers[24];
        uint32_t indices[6];
    } buffer = {{0, 0, 0, 1, 0, 0, 0, 2, 0, 0.5F, 0.25F, 1, 0, 0, 1, 0.5F, 0.25F, 1}, {0, 1, 2, 0, 1, 3}};
    write_scratch_bytes("my data.bin", &buffer, sizeof buffer);
    lp_error error = {0};
    char *text = lp_format(
        &test_arena, &error,
        "\xEF\xBB\xBF{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': [%s],\r\n"
        "'buffers': [{'uri': 'my%%20data.bin', 'byteLength': 120}], 'bufferViews': [{'buffer': 0, 'byteLength': 120}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 3, 'type': 'VEC2'},"
        "{'bufferView': 0, 'byteOffset': 60, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 96, 'componentType': 5125, 'count': 6, 'type': 'SCALAR'}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0 %s} %s}]}] %s}",
        nodes, attributes, primitive, more);
    assert_ok(text, error);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return write_scratch("model.gltf", text);
}

static lp_bytes export_as(const char *source, const char *format, const char *name) {
    const struct aiScene *scene = aiImportFile(source, 0);
    require(scene && aiExportScene(scene, format, scratch_path(name), 0) == aiReturn_SUCCESS, "%s", aiGetErrorString());
    aiReleaseImport(scene);
    lp_error error = {0};
    lp_bytes bytes;
    assert_ok(lp_read_file(&test_arena, scratch_path(name), 1 << 20, &bytes, &error), error);
    return bytes;
}

TEST(instances_share_their_arrays) {
    const lp_mesh_file file =
        read_mesh(write_gltf("{'translation': [10, 0, 0], 'children': [1, 2, 3]}, {'mesh': 0, 'scale': [3, 3, 3]},"
                             "{'mesh': 0, 'rotation': [0, 0, 0.70710678, 0.70710678]}, {'mesh': 0, 'scale': [2, 1, 0]}",
                             "", "", ""),
                  true);
    assert_int_equal(file.part_count, 3);
    assert_ptr_equal(file.parts[0].mesh.positions, file.parts[1].mesh.positions);
    assert_vec3_near(corner_of(&file.parts[0], 0, 1), 13, 0, 0, 1e-6);
    assert_vec3_near(corner_of(&file.parts[1], 0, 1), 10, 1, 0, 1e-6);
    assert_vec3_near(corner_of(&file.parts[2], 0, 1), 12, 0, 0, 1e-6);
    assert_true(lp_frame_determinant(&file.parts[2].file_from_part.axes) != 0);
    assert_rgb_near(file.parts->material.color, 0.5, 0.5, 0.5);
    assert_int_equal(file.side_file_count, 1);
    assert_string_equal(file.side_files[0], scratch_path("my data.bin"));
}

TEST(cameras_and_lights_are_not_read) {
    const char *path = write_gltf("{'mesh': 0, 'name': 'a', 'camera': 0, 'children': [1]}, {'name': 'a', 'camera': 7}",
                                  "", "", ", 'cameras': [{}]");
    assert_int_equal(read_mesh(path, true).part_count, 1);
}

TEST(gltf_vertex_colours_are_linear) {
    const lp_mesh_part *part = read_mesh(write_gltf("{'mesh': 0}", ", 'COLOR_0': 2", "", ""), true).parts;
    assert_vec3_near(vector_of(part->mesh.colors[0]), 0.5, 0.25, 1, 0);
    assert_rgb_near(part->material.color, 1, 1, 1);
}

#define TEXTURED(uri, settings)                                                                                        \
    write_gltf("{'mesh': 0}", ", 'TEXCOORD_0': 1", ", 'material': 0",                                                  \
               ", 'extensionsUsed': ['KHR_texture_transform'], 'images': [{'uri': '" uri                               \
               "'}], 'textures': [{'source': 0}],"                                                                     \
               "'materials': [{'alphaMode': 'MASK', 'pbrMetallicRoughness': {'baseColorFactor': [0.1, 0.2, 0.3, 1],"   \
               "'baseColorTexture': {'index': 0" settings "}}}]")

TEST(gltf_textures_are_the_right_way_up) {
    check_refused(TEXTURED("skin.pfm", ""), "skin.pfm: cannot read");
    assert_non_null(read_mesh(TEXTURED("skin.pfm", ""), false).parts->mesh.uvs);
    write_texture("skin.pfm", 0.5F);
    const lp_mesh_part *part = read_mesh(TEXTURED("skin.pfm", ""), true).parts;
    assert_rgb_near(part->material.color, 0.1, 0.2, 0.3);
    assert_near(part->material.texture->rgb[1], 0.5, 0);
    assert_near(part->mesh.uvs[0][0], 0.5, 0);
    assert_near(part->mesh.uvs[0][1], 1 - 0.25, 0);
    assert_contains(warnings, "transparency");

    /* (0.5, 0.25) is scaled to (1, 0.75), turned, shifted, and measured from the bottom. */
    part = read_mesh(TEXTURED("skin.pfm", ", 'extensions': {'KHR_texture_transform': "
                                          "{'offset': [0.1, 0.2], 'rotation': 0.5, 'scale': [2, 3]}}"),
                     true)
               .parts;
    assert_near(part->mesh.uvs[0][0], cos(0.5) + 0.75 * sin(0.5) + 0.1, 1e-6);
    assert_near(part->mesh.uvs[0][1], 1 - (0.75 * cos(0.5) - sin(0.5) + 0.2), 1e-6);
}

TEST(embedded_textures_are_decoded) {
    /* The picture of write_texture, with a green of 0.5. */
    const lp_mesh_file file = read_mesh(TEXTURED("data:image/png;base64,UEYKMSAxCi0xLjAKAACAPwAAAD8AAAAA", ""), true);
    assert_near(file.parts->material.texture->rgb[1], 0.5, 0);
    assert_int_equal(file.side_file_count, 1);
}

TEST(gltf_faults_are_named) {
    check_refused(write_gltf("{'mesh': 0}", "", ", 'mode': 0", ""), "no faces");
    check_refused(write_gltf("{'mesh': 0}", "", ", 'indices': 3", ""), "a vertex that does not exist");
    check_refused(write_gltf("{'mesh': 0, 'children': [0]}", "", "", ""), "loop");
    check_refused(write_gltf("{'mesh': 0}", "", "", ", 'extensionsRequired': ['EXT_meshopt_compression']"), "meshopt");
    check_refused(write_gltf("{'mesh': 0}", "", "", ","), "line 2: its JSON");
    const char *path = write_gltf("{'mesh': 0}", "", "", "");
    write_scratch("my data.bin", "short");
    check_refused(path, "my data.bin: it is cut short");
    assert_int_equal(remove(scratch_path("my data.bin")), 0);
    check_refused(path, "my data.bin: cannot read");
}

static const char *write_source(void) {
    write_scratch("source.mtl", "newmtl red\nKd 0.75 0.25 0\n");
    return write_scratch("source.obj", "mtllib source.mtl\nusemtl red\n" TRIANGLE_VERTICES "f 1 2 3\n");
}

TEST(glb_must_be_whole) {
    const lp_bytes bytes = export_as(write_source(), "glb2", "model.glb");
    const lp_mesh_part *part = read_mesh(scratch_path("model.glb"), true).parts;
    assert_vec3_near(corner_of(part, 0, 1), 1, 0, 0, 0);
    assert_rgb_near(part->material.color, 0.75, 0.25, 0);
    check_every_cut_is_refused("cut.glb", bytes.data, bytes.size, 7);
}

TEST(fbx_centimetres_become_metres) {
    const lp_bytes bytes = export_as(write_source(), "fbxa", "model.fbx");
    const lp_mesh_part *part = read_mesh(scratch_path("model.fbx"), true).parts;
    assert_vec3_near(corner_of(part, 0, 1), 0.01, 0, 0, 1e-9);
    assert_rgb_near(part->material.color, 0.75, 0.25, 0);
    assert_string_equal(warnings, "");
    check_refused(write_scratch_bytes("cut.fbx", bytes.data, (size_t)(strrchr(bytes.data, '}') - bytes.data)),
                  "cut short");
}

TEST(binary_fbx_must_be_whole) {
    const lp_bytes bytes = export_as(write_source(), "fbx", "model.fbx");
    for (size_t size = 20; size < bytes.size - 400; size += 97) {
        check_refused(write_scratch_bytes("cut.fbx", bytes.data, size), "cut short");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_share_their_arrays),
        cmocka_unit_test(cameras_and_lights_are_not_read),
        cmocka_unit_test(gltf_vertex_colours_are_linear),
        cmocka_unit_test(gltf_textures_are_the_right_way_up),
        cmocka_unit_test(embedded_textures_are_decoded),
        cmocka_unit_test(gltf_faults_are_named),
        cmocka_unit_test(glb_must_be_whole),
        cmocka_unit_test(fbx_centimetres_become_metres),
        cmocka_unit_test(binary_fbx_must_be_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
