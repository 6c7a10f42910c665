#include "cluster/wire.h"

#include <dlfcn.h>
#include <limits.h>
#include <unistd.h>

#include "base/file.h"

/* Beside the program in a build, and among the libraries once installed. Null if it is in neither place. */
static const char *find_module(lp_arena *arena) {
    static const char *const PLACES[] = {LP_MODULE_NAME, LP_MODULE_FOLDER "/" LP_MODULE_NAME};
    char program[PATH_MAX] = "";
    const bool is_known = readlink("/proc/self/exe", program, sizeof program - 1) > 0;
    for (size_t i = 0; is_known && i < LP_COUNT_OF(PLACES); i++) {
        const char *path = lp_path_beside(arena, program, PLACES[i], &(lp_error){0});
        if (path && access(path, F_OK) == 0) {
            return path;
        }
    }
    return NULL;
}

bool lp_has_mpi(void) {
    lp_arena scratch = {0};
    const bool is_found = find_module(&scratch) != NULL;
    lp_release_arena(&scratch);
    return is_found;
}

const lp_wire *lp_load_wire(lp_error *error) {
    lp_arena scratch = {0};
    void *module = dlopen(find_module(&scratch), RTLD_NOW | RTLD_GLOBAL); /* MPI's own modules need its symbols */
    lp_release_arena(&scratch);
    const lp_wire *wire = module ? dlsym(module, "lp_mpi_wire") : NULL;
    if (!wire) {
        lp_set_error(error, "cannot load MPI: %s", dlerror());
    }
    return wire;
}
