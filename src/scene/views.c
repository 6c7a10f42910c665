#include "scene/views.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum {
    MOST_LISTED = 12
};

void lp_use_view(lp_scene *scene, const lp_scene_view *view) {
    scene->camera = view->camera;
    scene->has_camera = true;
    if (!scene->image.has_width) {
        const double aspect = view->aspect > 0 ? view->aspect : 16.0 / 9;
        const double widest = fmin(LP_MAX_IMAGE_SIDE, floor((double)LP_MAX_IMAGE_PIXELS / scene->image.height));
        scene->image.width = (int)fmax(1, fmin(round(scene->image.height * aspect), widest));
    }
}

void lp_list_views(const lp_scene *scene, char text[LP_VIEW_LIST_SIZE]) {
    *text = 0;
    for (size_t i = 0; i < scene->view_count && i <= MOST_LISTED; i++) {
        const size_t used = strlen(text);
        if (i < MOST_LISTED) {
            snprintf(text + used, LP_VIEW_LIST_SIZE - used, "%s%zu \"%.40s\"", i ? ", " : "", i + 1,
                     scene->views[i].name);
        } else {
            snprintf(text + used, LP_VIEW_LIST_SIZE - used, " and %zu more", scene->view_count - i);
        }
    }
}

bool lp_choose_view(lp_scene *scene, const char *name, lp_error *error) {
    size_t matches = 0;
    size_t index = 0;
    for (size_t i = 0; i < scene->view_count; i++) {
        if (strcmp(scene->views[i].name, name) == 0) {
            matches++;
            index = i;
        }
    }
    double number;
    if (matches == 0 && lp_parse_number((lp_span){name, name + strlen(name)}, &number) && number == floor(number) &&
        number >= 1 && number <= (double)scene->view_count) {
        matches = 1;
        index = (size_t)number - 1;
    }
    if (matches == 1) {
        lp_use_view(scene, &scene->views[index]);
        return true;
    }
    if (scene->view_count == 0) {
        return LP_FAIL(error, "the scene has no glTF cameras to choose among");
    }
    char list[LP_VIEW_LIST_SIZE];
    lp_list_views(scene, list);
    return matches ? LP_FAIL(error, "%zu cameras are called \"%.80s\"; give a number: %s", matches, name, list)
                   : LP_FAIL(error, "no camera is called \"%.80s\"; give a name or a number: %s", name, list);
}
