#include "base/color.h"

#include <math.h>

double lp_srgb_from_linear(double linear) {
    return linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

double lp_linear_from_srgb(double encoded) {
    return encoded < 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}
