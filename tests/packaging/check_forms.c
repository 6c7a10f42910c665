/* For each scene on a line of standard input, prints 1 if it fits the reader's tables, and 0 if not. */
#include <stdio.h>
#include <stdlib.h>

#include "scene/json/loader.h"

int main(void) {
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        lp_error error = {0};
        const lp_json document = {"scene", cJSON_Parse(line), &error};
        lp_object root;
        printf("%d\n", document.root && lp_check_document(&document, lp_scene_forms, &root));
        cJSON_Delete(document.root);
    }
    free(line);
    return 0;
}
