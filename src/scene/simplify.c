#include "scene/simplify.h"

void lp_simplify_scene(lp_scene *scene) {
    for (lp_material *material = scene->materials; material < scene->materials + scene->material_count; material++) {
        const lp_material reflecting = *lp_reflecting_part(material);
        *material = reflecting;
        material->type = material->type == LP_GLOSSY ? LP_DIFFUSE : material->type;
    }
    for (lp_shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        shape->mesh.uvs = scene->materials[shape->material].texture ? shape->mesh.uvs : NULL;
    }
    scene->camera.near_clip = scene->camera.far_clip = 0;
}
