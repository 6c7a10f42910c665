#include "support/oracles.h"

lp_vec3 polar_direction(double angle, double turn) {
    return VEC(sin(angle) * cos(turn), sin(angle) * sin(turn), cos(angle));
}

lp_frame frame_around(lp_vec3 axis) {
    const lp_vec3 z = lp_vec3_normalize(axis);
    const lp_vec3 x = lp_vec3_normalize(lp_vec3_cross(fabs(z.x) < 0.5 ? VEC(1, 0, 0) : VEC(0, 1, 0), z));
    return (lp_frame){x, lp_vec3_cross(z, x), z};
}

polygon clip_polygon(polygon whole, lp_vec3 point, lp_vec3 normal) {
    polygon part = {0};
    for (int i = 0; i < whole.count; i++) {
        const lp_vec3 from = whole.corners[i];
        const lp_vec3 to = whole.corners[(i + 1) % whole.count];
        const double from_height = lp_vec3_dot(normal, lp_vec3_subtract(from, point));
        const double to_height = lp_vec3_dot(normal, lp_vec3_subtract(to, point));
        if (from_height > 0) {
            part.corners[part.count++] = from;
        }
        if ((from_height > 0) != (to_height > 0)) {
            part.corners[part.count++] =
                lp_vec3_add_scaled(from, lp_vec3_subtract(to, from), from_height / (from_height - to_height));
        }
    }
    return part;
}

double polygon_illuminance(polygon source, lp_vec3 position, lp_vec3 normal) {
    const polygon seen = clip_polygon(source, position, normal);
    double sum = 0;
    for (int i = 0; i < seen.count; i++) {
        const lp_vec3 from = lp_vec3_subtract(seen.corners[i], position);
        const lp_vec3 to = lp_vec3_subtract(seen.corners[(i + 1) % seen.count], position);
        const lp_vec3 across = lp_vec3_cross(from, to);
        const double length = lp_vec3_length(across);
        sum += length > 0 ? atan2(length, lp_vec3_dot(from, to)) * lp_vec3_dot(across, normal) / length : 0;
    }
    return fabs(sum) / 2 / lp_vec3_length(normal);
}

double disc_share_beyond(double offset) {
    return (acos(offset) - offset * sqrt(1 - offset * offset)) / LP_PI;
}

static double smith_lambda(double alpha, double cosine) {
    return (sqrt(1 + alpha * alpha * (1 / (cosine * cosine) - 1)) - 1) / 2;
}

double glossy_brdf(glossy_model model, lp_vec3 normal, lp_vec3 to_viewer, lp_vec3 to_light) {
    const double cos_view = lp_vec3_dot(normal, to_viewer);
    const double cos_light = lp_vec3_dot(normal, to_light);
    if (cos_view <= 0 || cos_light <= 0) {
        return 0;
    }
    const lp_vec3 half = lp_vec3_normalize(lp_vec3_add(to_viewer, to_light));
    const double alpha = model.roughness * model.roughness;
    const double facets = pow(alpha / (pow(lp_vec3_dot(normal, half), 2) * (alpha * alpha - 1) + 1), 2) / LP_PI;
    const double unmasked = 1 / (1 + smith_lambda(alpha, cos_view) + smith_lambda(alpha, cos_light));
    const double head_on = 0.04 + (model.color - 0.04) * model.metallic;
    const double fresnel = head_on + (1 - head_on) * pow(1 - lp_vec3_dot(to_viewer, half), 5);
    return (1 - fresnel) * (1 - model.metallic) * model.color / LP_PI +
           fresnel * facets * unmasked / (4 * cos_view * cos_light);
}

/* Over half vectors, on rings that close in on the normal as the lobe does. Half a turn mirrors the other. */
double glossy_albedo(glossy_model model, double cosine) {
    enum {
        RINGS = 2000,
        SECTORS = 64
    };
    const lp_vec3 in = polar_direction(acos(cosine), 0);
    const double alpha = model.roughness * model.roughness;
    const double growth = asinh(LP_PI / 2 / alpha) / RINGS;
    double sum = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        const double angle = alpha * sinh((ring + 0.5) * growth);
        const double area = sin(angle) * alpha * cosh((ring + 0.5) * growth) * growth * 2 * LP_PI / SECTORS;
        for (int sector = 0; sector < SECTORS; sector++) {
            const lp_vec3 half = polar_direction(angle, (sector + 0.5) * LP_PI / SECTORS);
            const lp_vec3 out = lp_vec3_subtract(lp_vec3_scale(half, 2 * lp_vec3_dot(in, half)), in);
            sum += glossy_brdf(model, VEC(0, 0, 1), out, in) * out.z * 4 * lp_vec3_dot(in, half) * area;
        }
    }
    return sum;
}
