/* lightproof schema */
#include "scene/json/schema.h"

#include "cli/command.h"
#include "cli/json.h"

static lp_exit_status run(const lp_arguments *arguments, lp_scene *scene, lp_arena *arena, lp_error *error) {
    (void)arguments;
    (void)scene;
    return lp_exit_status_of(lp_print_json(arena, lp_describe_scenes(), error));
}

const lp_command lp_schema_command = {
    .name = "schema",
    .summary = "Print a JSON Schema, with which editors complete and check scenes.",
    .usage = "> FILE",
    .details = "Name that file in a scene, as in {\"$schema\": \"scene.schema.json\"}.",
    .examples = "  lightproof schema > scene.schema.json\n",
    .option_groups = LP_HELP_OPTION,
    .run = run,
};
