/* Lightproof as a library: load a scene, render it, measure its light, and compare pictures. See docs/library.md.
 *
 * A function that fails returns false or null, and says why in its `messages`. None prints or exits, and none depends
 * on the locale. Threads may call at once, each with a scene of its own. */
#ifndef LIGHTPROOF_LIGHTPROOF_H
#define LIGHTPROOF_LIGHTPROOF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Such as "0.1.0". */
const char *lightproof_version(void);

/* Zero it before use, or pass null to hear nothing. Both functions may be null, and run on the calling thread. */
typedef struct lightproof_messages {
    char error[2048]; /* "file: place: cause; fix", or empty after a success */
    void (*warn)(void *context, const char *warning);
    bool (*report_progress)(void *context, double share_done); /* return false to stop the call, which then fails */
    void *context;
} lightproof_messages;

/* Scenes */

typedef struct lightproof_scene lightproof_scene;

/* Any file that the program takes as a scene. */
lightproof_scene *lightproof_load_scene(const char *path, lightproof_messages *messages);
void lightproof_release_scene(lightproof_scene *scene);

/* One of a glTF's cameras, by its name or its number from 1. It may change the default size. At first, the first. */
bool lightproof_choose_camera(lightproof_scene *scene, const char *name, lightproof_messages *messages);

/* Of the textures that are numbered sequences. At first, each shows its first. */
bool lightproof_choose_frame(lightproof_scene *scene, int frame, lightproof_messages *messages);

typedef enum lightproof_quantity {
    LIGHTPROOF_LUMINANCE,  /* cd/m2 along a ray */
    LIGHTPROOF_ILLUMINANCE /* lux on a sensor, or on the surface that a pixel shows */
} lightproof_quantity;

enum {
    LIGHTPROOF_UNLIMITED_BOUNCES = -1
};

/* Start from lightproof_default_settings. A call that is given null uses those. */
typedef struct lightproof_settings {
    const char *backend; /* as after --backend. All but "reference" compute direct light only */
    int bounces;         /* 0 is direct light */
    uint32_t seed;
    int threads;
    struct {
        lightproof_quantity quantity;
        int width, height;
        int samples;       /* for each pixel */
        double time_limit; /* s, or infinity */
    } picture;
    struct {
        lightproof_quantity quantity;
        double precision; /* the standard error to aim for, as a share of the brightest channel */
        int most_samples; /* for each */
    } sensors;
} lightproof_settings;

/* The scene's own choices, and otherwise the program's. */
lightproof_settings lightproof_default_settings(const lightproof_scene *scene);

/* Pictures */

/* To pass pixels of your own, zero one and set the first three fields. */
typedef struct lightproof_picture {
    int width, height;
    float *rgb;     /* three to a pixel, top row first, in linear Rec. 709: cd/m2 or lux */
    double white;   /* the value that a screen shows as full white; 0 if none was stated */
    bool is_filmic; /* values roll off towards white, and are not clipped */
    bool has_codes; /* `rgb` holds what a screen is sent instead: sRGB codes from 0 to 255 */
    void *memory;   /* the library's */
} lightproof_picture;

/* These two fill in a picture, for you to release. After a failure it is empty. */
bool lightproof_render(const lightproof_scene *scene, const lightproof_settings *settings, lightproof_picture *picture,
                       lightproof_messages *messages);
/* EXR, PFM and .hdr give values; PNG and JPEG give codes. */
bool lightproof_read_picture(const char *path, lightproof_picture *picture, lightproof_messages *messages);

/* Values, to a .png, .exr, .pfm or .hdr. A failure leaves an earlier file as it was. */
bool lightproof_write_picture(const char *path, const lightproof_picture *picture, lightproof_messages *messages);

/* Empties it. Pixels of your own are not freed. */
void lightproof_release_picture(lightproof_picture *picture);

/* Measuring */

typedef struct lightproof_sensor {
    double position[3];  /* m */
    double direction[3]; /* that it faces, or looks along; of any length but 0 */
} lightproof_sensor;

typedef struct lightproof_reading {
    double rgb[3];
    double value;          /* their luminance-weighted sum */
    double standard_error; /* of the value */
    bool is_precise;       /* false if the samples ran out before the precision was sure */
} lightproof_reading;

/* Each call prepares the scene for rays, so give it all the sensors at once. */
bool lightproof_measure(const lightproof_scene *scene, const lightproof_settings *settings,
                        const lightproof_sensor *sensors, size_t count, lightproof_reading *readings,
                        lightproof_messages *messages);

/* Comparing */

/* The metrics of `lightproof diff`: of value / white, or of code / 255 if either picture has codes. */
typedef struct lightproof_difference {
    double rmse, max_abs, bias, rel_mse, psnr, flip;
    double white;                /* the reference's, or else one chosen from it; 0 for codes that state none */
    double best_scale;           /* the test's light times this fits the reference best; NaN if there is none */
    int worst_column, worst_row; /* from 0, at the top left */
} lightproof_difference;

/* `pixels_per_degree` is FLIP's; 0 means 67, a 4K monitor. A pixel that is not finite makes it fail. */
bool lightproof_diff(const lightproof_picture *reference, const lightproof_picture *test, double pixels_per_degree,
                     lightproof_difference *difference, lightproof_messages *messages);

#ifdef __cplusplus
}
#endif

#endif
