/* A scene as plain data: checked, with every default filled in, every file loaded and every choice of words resolved.
 * Lengths are in metres and angles in radians. Directions and the axes of frames have unit length. */
#pragma once

#include <stdint.h>

#include "base/color.h"
#include "base/vector.h"
#include "image/display.h"
#include "photometry/profile.h"
#include "scene/radiance.h"

enum {
    LP_UNLIMITED_BOUNCES = INT32_MAX,
    LP_MAX_BOUNCES = 10000,
    LP_MAX_SAMPLES = 1 << 30
};

typedef enum lp_projection {
    LP_PERSPECTIVE,
    LP_ORTHOGRAPHIC,
    LP_ANGULAR_FISHEYE,      /* the distance from the middle follows the angle */
    LP_HEMISPHERICAL_FISHEYE /* it follows the sine */
} lp_projection;

typedef struct lp_camera {
    lp_projection projection;
    lp_vec3 position;
    lp_frame frame;             /* x right, y up, z back towards the viewer */
    double field_of_view;       /* vertical; all but orthographic */
    double height;              /* orthographic only */
    double aspect;              /* the view's width over its height; 0: the image's */
    double shift[2];            /* of the picture's middle, rightwards and upwards, as shares of its size */
    double near_clip, far_clip; /* depths, or distances for a fisheye; 0 for none */
} lp_camera;

/* One of the cameras of a glTF file. */
typedef struct lp_scene_view {
    const char *name;
    lp_camera camera;
    double aspect; /* the width over the height that it asks of a picture, or 0 */
} lp_scene_view;

typedef enum lp_pixel_filter {
    LP_FILTER_BOX,
    LP_FILTER_CENTER
} lp_pixel_filter;

typedef enum lp_material_type {
    LP_DIFFUSE,
    LP_GLOSSY,
    LP_CUTOFF,
    LP_EMISSIVE,
    LP_RADIANCE /* one of its materials that neither emits nor is plainly diffuse */
} lp_material_type;

typedef enum lp_cutoff_plane {
    LP_PLANE_CONE,
    LP_PLANE_HORIZONTAL,
    LP_PLANE_VERTICAL
} lp_cutoff_plane;

typedef enum lp_cutoff_lobe {
    LP_LOBE_LAMBERT,
    LP_LOBE_FLAT
} lp_cutoff_lobe;

typedef struct lp_material {
    lp_material_type type;
    const char *name;
    lp_rgb color;
    const lp_image *texture;  /* or null; finite, not negative, and at most 1 unless emissive */
    double texture_repeat[2]; /* times across and up */
    union {
        struct {
            double metallic, roughness;
        } glossy;
        struct {
            double max_incidence;
            lp_cutoff_plane plane;
            lp_cutoff_lobe lobe;
        } cutoff;
        struct {
            double luminance;               /* cd/m2 */
            bool is_two_sided;              /* on meshes only */
            const struct lp_material *base; /* null, or how it also reflects: diffuse or glossy, on the same UVs */
        } emissive;
    };
    const lp_radiance_material *radiance; /* for that type, and for an emissive one from a Radiance file */
} lp_material;

#define LP_LEAST_ROUGHNESS 0.03

/* Itself, unless it both emits and reflects. */
static inline const lp_material *lp_reflecting_part(const lp_material *material) {
    return material->type == LP_EMISSIVE && material->emissive.base ? material->emissive.base : material;
}

/* Faces have four corners, anticlockwise from the front and in the file's order. A triangle repeats its third. */
typedef struct lp_mesh {
    size_t vertex_count, face_count;
    const lp_vec3 *exact_positions; /* typed into the scene, or null */
    const float (*positions)[3];    /* from a mesh file, or null */
    const float (*normals)[3];      /* or null; a zero normal means flat shading */
    const float (*uvs)[2];          /* or null if the material has no texture; (0, 0) is its bottom left */
    const float (*colors)[3];       /* or null; linear, 0..1; they multiply the material's colour */
    const uint32_t (*faces)[4];
} lp_mesh;

typedef enum lp_shape_type {
    LP_SHAPE_MESH,   /* polygons and boxes too */
    LP_SHAPE_SPHERE, /* the unit sphere; its texture has +y at the top and its middle at +z */
    LP_SHAPE_CONE    /* cylinders and rings too; never stretched */
} lp_shape_type;

/* A straight line turned about z, from z = 0 up, with open ends. Without height it is a ring that faces +z, and whose
 * base radius is the greater. */
typedef struct lp_cone {
    double base_radius, top_radius, height;
} lp_cone;

typedef struct lp_shape {
    lp_shape_type type;
    size_t material;               /* index */
    lp_transform scene_from_shape; /* invertible; if it mirrors, the front of a face stays its front */
    lp_mesh mesh;
    lp_cone cone;
    bool is_inside_out; /* the front of a sphere or a cone is its inside, and that of a face its other side */
} lp_shape;

typedef enum lp_light_type {
    LP_SUN,
    LP_SKY,
    LP_OMNI, /* spots too */
    LP_RECT,
    LP_JO_POINT
} lp_light_type;

typedef struct lp_sun {
    lp_vec3 to_sun;
    double illuminance; /* lux */
    double half_angle;  /* 0 to pi / 2 */
} lp_sun;

typedef struct lp_sky {
    double luminance; /* cd/m2 at the zenith */
    bool overcast;
    lp_vec3 zenith;
    double overhang; /* the sine of the angle by which it reaches below its horizon */
} lp_sky;

typedef struct lp_omni {
    lp_vec3 position;
    lp_frame frame; /* the profile's: x is C0, y is C90, and the light is aimed along -z */
    double radius;
    double amount;             /* cd at the peak of the profile (with a profile, by default its own), or lm */
    bool amount_is_flux;       /* lumens that leave the light, after any spot cone */
    const lp_profile *profile; /* or null */
    bool is_spot;
    double inner_angle, outer_angle; /* half-angles; inner <= outer <= pi, and outer > 0 */
} lp_omni;

typedef struct lp_rect {
    lp_vec3 position;
    lp_frame frame; /* z is the emitting side; seen from there, x is right and y is up */
    double width, height;
    double luminance;                     /* cd/m2 */
    const lp_image *texture;              /* or null; finite and not negative */
    double door_depth;                    /* along z; 0 without doors, or when they are fully open */
    double door_flare;                    /* by which the doors' mouth overhangs the panel */
    struct lp_texture_sequence *sequence; /* of which the texture is one frame; or null */
} lp_rect;

#define LP_LUX_PER_STEP (LP_PI / 16) /* of a gouraud table */

typedef struct lp_jo_point {
    lp_vec3 position;
    int rgb[3];    /* 0..255 */
    double radius; /* at which the light is halved */
    int strength;  /* 256 adds 16 gouraud steps */
    int intensity; /* 0..256 */
    bool is_spot;
    lp_vec3 direction;
    double half_angle;
} lp_jo_point;

/* The half-angle within which its cone is at full strength. */
static inline double lp_jo_inner_angle(const lp_jo_point *point) {
    return 0.75 * point->half_angle;
}

typedef struct lp_light {
    lp_light_type type;
    const char *name; /* the user's, else its place, such as "lights[2]" */
    lp_rgb tint;      /* color x temperature x scale; never negative */
    bool shadows, visible;
    uint32_t number; /* from 0, among the loaded scene's; a part of that scene keeps it */
    union {
        lp_sun sun;
        lp_sky sky;
        lp_omni omni;
        lp_rect rect;
        lp_jo_point jo_point;
    };
    const lp_radiance_material *radiance; /* null unless it is from a Radiance file */
    const struct lp_realtime *realtime;   /* through lp_realtime_of */
} lp_light;

typedef struct lp_scene {
    lp_arena arena;    /* owns all that the scene points to */
    lp_vec3 up, north; /* east is +x. If these are left-handed, so are the frames of the camera and the lights */
    bool has_camera;
    lp_camera camera; /* through lp_scene_camera */
    size_t view_count;
    const lp_scene_view *views;
    struct {
        int width, height;
        bool has_width; /* stated, so that no view changes it */
        double white;   /* 0: choose it from the picture */
        lp_tone_map tone_map;
        lp_pixel_filter pixel_filter;
    } image;
    struct {
        int samples, bounces;
        uint32_t seed;
    } render;
    struct {
        double units_per_metre; /* 0: choose it, and the origin, from the scene */
        double max_edge;        /* for gouraud shading, no polygon's is longer; 0: nothing is cut */
        int baked[3];           /* the gouraud steps of a corner without light */
    } saturn;
    size_t material_count, shape_count, light_count, file_count;
    lp_material *materials;
    lp_shape *shapes;
    lp_light *lights;                      /* those that are enabled and above the horizon */
    const char **files;                    /* the path of each file that was read, the scene's own first */
    struct lp_texture_sequence *sequences; /* the list of those that lights play; or null */
    lp_cal_library *functions;             /* or null; it counts the faults of its programs */
} lp_scene;

/* Release the scene afterwards, whether or not this succeeds. */
bool lp_load_scene(const char *path, lp_scene *scene, lp_error *error);
void lp_release_scene(lp_scene *scene);

/* The scene's own camera or, without one, one that frames it at the image's present size. */
lp_camera lp_scene_camera(const lp_scene *scene);

/* At a distance of 1: in perspective a tangent's, for the fisheyes an angle's or a sine's. Else in metres. */
double lp_view_height(const lp_camera *camera);
double lp_view_width(const lp_scene *scene, const lp_camera *camera);

lp_bounds lp_shape_bounds(const lp_shape *shape);

/* Empty for the sun and the sky. */
lp_bounds lp_light_bounds(const lp_light *light);

/* Whether the cross product of a face's edges, in the scene's coordinates, points to its back. */
static inline bool lp_is_turned_over(const lp_shape *shape) {
    return (lp_frame_determinant(&shape->scene_from_shape.axes) < 0) != shape->is_inside_out;
}

/* In the scene's coordinates. */
static inline lp_vec3 lp_shape_vertex(const lp_shape *shape, size_t index) {
    const lp_mesh *mesh = &shape->mesh;
    const lp_vec3 vertex = mesh->exact_positions ? mesh->exact_positions[index]
                                                 : (lp_vec3){mesh->positions[index][0], mesh->positions[index][1],
                                                             mesh->positions[index][2]};
    return lp_transform_point(&shape->scene_from_shape, vertex);
}
