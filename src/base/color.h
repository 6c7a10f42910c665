/* Linear Rec. 709 colour. */
#pragma once

typedef struct lp_rgb {
    double r, g, b;
} lp_rgb;

#define LP_LUMINANCE_WEIGHTS ((lp_rgb){0.2126, 0.7152, 0.0722})

static inline double lp_weigh_channels(lp_rgb color, lp_rgb weights) {
    return weights.r * color.r + weights.g * color.g + weights.b * color.b;
}

static inline double lp_luminance(lp_rgb color) {
    return lp_weigh_channels(color, LP_LUMINANCE_WEIGHTS);
}

static inline double lp_brightest(lp_rgb color) {
    const double red_or_green = color.r > color.g ? color.r : color.g;
    return red_or_green > color.b ? red_or_green : color.b;
}

static inline lp_rgb lp_rgb_add(lp_rgb a, lp_rgb b) {
    return (lp_rgb){a.r + b.r, a.g + b.g, a.b + b.b};
}

static inline lp_rgb lp_rgb_scale(lp_rgb color, double factor) {
    return (lp_rgb){color.r * factor, color.g * factor, color.b * factor};
}

static inline lp_rgb lp_rgb_multiply(lp_rgb a, lp_rgb b) {
    return (lp_rgb){a.r * b.r, a.g * b.g, a.b * b.b};
}

/* The sRGB curve and its inverse, on 0..1. */
double lp_srgb_from_linear(double linear);
double lp_linear_from_srgb(double encoded);
