/* Radiance's function language (docs/cal.md). Files are read into a library, and what a material needs of one is
 * compiled into a program. Programs run on one ray here, or on a packet of rays in cal/packet.h. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/vector.h"

/* What a program may read of a ray. All are in Radiance's world frame and units: the program itself applies its
 * function transform. A vector takes three places, so that LP_CAL_NORMAL + 2 is Nz. */
typedef enum lp_cal_input {
    LP_CAL_DIRECTION = 0,       /* Dx Dy Dz: the way that the ray travels */
    LP_CAL_NORMAL = 3,          /* Nx Ny Nz */
    LP_CAL_POSITION = 6,        /* Px Py Pz */
    LP_CAL_SHADING_NORMAL = 9,  /* NxP NyP NzP */
    LP_CAL_COLOR = 12,          /* CrP CgP CbP */
    LP_CAL_TO_LIGHT = 15,       /* a BRDF's first three arguments */
    LP_CAL_SOLID_ANGLE = 18,    /* its fourth: the light's, in sr */
    LP_CAL_COSINE = 19,         /* Rdot */
    LP_CAL_SHADING_COSINE = 20, /* RdotP */
    LP_CAL_PATH_LENGTH = 21,    /* T */
    LP_CAL_RAY_LENGTH = 22,     /* Ts */
    LP_CAL_UV = 23,             /* Lu Lv */
    LP_CAL_INPUT_COUNT = 25
} lp_cal_input;

/* Sets of inputs. */
#define LP_CAL_BIT(input) (UINT32_C(1) << (input))
#define LP_CAL_VECTOR_BITS(input) (UINT32_C(7) << (input))

enum {
    LP_CAL_MOST_RESULTS = 3
};

typedef struct lp_cal_library lp_cal_library; /* the prelude, the files of one scene, and their faults */
typedef struct lp_cal_scope lp_cal_scope;     /* one file's names */
typedef struct lp_cal_program lp_cal_program;

/* What one primitive asks of a file. Nothing that it points to need outlast lp_cal_compile. */
typedef struct lp_cal_request {
    const char *texts[LP_CAL_MOST_RESULTS]; /* an expression for each result, up to the first null */
    bool are_brdfs;      /* instead, each names a function to call with the light's direction and size, or is "0" */
    const double *reals; /* the primitive's real arguments, for arg(n) */
    size_t real_count;
    const lp_transform *placement; /* from lp_cal_read_transform; null for none */
    const char *place;             /* names the texts in messages, as in `room.rad: line 12` */
} lp_cal_request;

/* The library, and all that is made from it, lives in the arena, which must stay where it is while files are opened
 * and programs compiled. These four give null, with the error set, on failure. */
lp_cal_library *lp_cal_new_library(lp_arena *arena, lp_error *error);

/* Looks beside the file `referrer`, then along RAYPATH. */
const char *lp_cal_find_file(lp_arena *arena, const char *name, const char *referrer, lp_error *error);

/* Finds a file in that way and reads it, once. "." is the prelude alone. */
lp_cal_scope *lp_cal_open(lp_cal_library *library, const char *name, const char *referrer, lp_error *error);

/* Refuses bad syntax, and whatever would stop every ray, such as an undefined name. */
const lp_cal_program *lp_cal_compile(lp_cal_scope *scope, const lp_cal_request *request, lp_error *error);

/* Where the file was found; null for the prelude. */
const char *lp_cal_path(const lp_cal_scope *scope);

/* The words after a file's name, such as `-rz 30 -s 2`: where the function's frame is in the world. */
bool lp_cal_read_transform(const char *const words[], size_t count, lp_transform *placement, lp_error *error);

/* The inputs that the results may depend on. No others are read. */
uint32_t lp_cal_inputs(const lp_cal_program *program);

/* Any number of threads may run a program. False, with results of 0, on a fault, which the library counts. */
bool lp_cal_run(const lp_cal_program *program, const double inputs[LP_CAL_INPUT_COUNT], double results[]);

/* For when no program is running. Warns of each maths error since the last call, with its place and count. Fails if a
 * ray met what Radiance stops at, such as an undefined name: the results are then worthless. Null has no faults. */
bool lp_cal_report_faults(lp_cal_library *library, lp_error *error);

/* For the calculator: one file, or definitions as text. */
typedef struct lp_cal_text {
    const char *text;
    bool is_path;
} lp_cal_text;

/* Reads the texts into one scope, and evaluates the expression with no ray. The texts may define the ray variables. A
 * maths error gives 0 for its operation, and a warning. */
bool lp_cal_calculate(lp_arena *arena, const lp_cal_text texts[], size_t count, const char *expression, double *value,
                      lp_error *error);
