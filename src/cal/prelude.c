/* The names that every cal file may use without defining them. Those with a backquote are private. */
#include "cal/library.h"

// clang-format off
const char LP_CAL_PRELUDE[] =
    /* The ray, and the primitive's real arguments. */
    "Dx = $1; Dy = $2; Dz = $3; Nx = $4; Ny = $5; Nz = $6; Px = $7; Py = $8; Pz = $9;"
    "T = $10; Rdot = $11; S = $12; Tx = $13; Ty = $14; Tz = $15;"
    "Ix = $16; Iy = $17; Iz = $18; Jx = $19; Jy = $20; Jz = $21; Kx = $22; Ky = $23; Kz = $24;"
    "Ts = $25; Lu = $26; Lv = $27;"
    "NxP = $28; NyP = $29; NzP = $30; RdotP = $31; CrP = $32; CgP = $33; CbP = $34;"
    "D(axis) = select(axis, Dx, Dy, Dz);"
    "N(axis) = select(axis, Nx, Ny, Nz);"
    "P(axis) = select(axis, Px, Py, Pz);"
    "AC = arg(0); A1 = arg(1); A2 = arg(2); A3 = arg(3); A4 = arg(4); A5 = arg(5);"
    "A6 = arg(6); A7 = arg(7); A8 = arg(8); A9 = arg(9); A10 = arg(10);"

    "PI : 3.141592653589793; DEGREE : PI / 180; FTINY : 1e-7;"

    /* Logic, in which true is above 0. */
    "not(test) : if(test, -1, 1);"
    "and(first, second) : if(first, second, first);"
    "or(first, second) : if(first, first, second);"
    "xor(first, second) : if(first, not(second), second);"
    "inside(low, x, high) : and(x - low, high - x);"

    /* Arithmetic. */
    "noop(x) : x;"
    "abs(x) : if(x, x, -x);"
    "sgn(x) : if(-x, -1, if(x, 1, 0));"
    "sq(x) : x * x;"
    "frac(x) : x - floor(x);"
    "mod(x, period) : x - period * floor(x / period);"
    "tri(x, peak) : abs(mod(x - peak, 2 * peak) - peak);"
    "bound(low, x, high) : if(low - x, low, if(x - high, high, x));"
    "clip(x) : bound(0, x, 1);"
    "noneg(x) : if(x, x, 0);"

    /* Built-ins that cannot fail. */
    "Acos(x) : acos(max(-1, min(x, 1)));"
    "Asin(x) : asin(max(-1, min(x, 1)));"
    "Atan2(y, x) : if(sq(x) + sq(y), atan2(y, x), 0);"
    "Exp(x) : if(-100 - x, 0, exp(x));"
    "Sqrt(x) : sqrt(noneg(x));"

    /* Colours. */
    "red(r, g, b) : noneg(r); green(r, g, b) : noneg(g); blue(r, g, b) : noneg(b);"
    "clip_r(r, g, b) : clip(r); clip_g(r, g, b) : clip(g); clip_b(r, g, b) : clip(b);"
    "grey(r, g, b) : noneg(0.265074126 * r + 0.670114631 * g + 0.064811243 * b);"
    "clipgrey(r, g, b) : clip(grey(r, g, b));"

    /* Vectors, as functions of an axis from 1 to 3. */
    "dot(u, v) : u(1) * v(1) + u(2) * v(2) + u(3) * v(3);"
    "minor`_(u, v, i, j) : u(i) * v(j) - u(j) * v(i);"
    "cross(axis, u, v) : select(axis, minor`_(u, v, 2, 3), minor`_(u, v, 3, 1), minor`_(u, v, 1, 2));"

    /* Curves. The other cubics are Bezier's, through their own control points. */
    "linterp(t, from, to) : from * (1 - t) + to * t;"
    "bezier(a, b, c, d, t) : sq(1 - t) * (a * (1 - t) + 3 * b * t) + sq(t) * (3 * c * (1 - t) + d * t);"
    "hermite(from, to, start, finish, t) : bezier(from, from + start / 3, to - finish / 3, to, t);"
    "bspline(a, b, c, d, t) : bezier(a + 4 * b + c, 4 * b + 2 * c, 2 * b + 4 * c, b + 4 * c + d, t) / 6;"
    "fade(near, far, distance) : if(16 - distance, far + (near - far) / (1 + sq(distance)), far);"

    /* Noise. Turbulence adds up sizes from s, doubling, to 1. */
    "noise3a(x, y, z) : noise3x(x, y, z);"
    "noise3b(x, y, z) : noise3y(x, y, z);"
    "noise3c(x, y, z) : noise3z(x, y, z);"
    "noise3d(axis, x, y, z) : select(axis, noise3x(x, y, z), noise3y(x, y, z), noise3z(x, y, z));"
    "turbulence(x, y, z, s) : if(s - 1.01, 0, abs(s * noise3(x / s, y / s, z / s)) + turbulence(x, y, z, 2 * s));"
    "swirl`_(slope, x, y, z, s) : if(s - 1.01, 0,"
    "    sgn(noise3(x / s, y / s, z / s)) * slope(x / s, y / s, z / s) + swirl`_(slope, x, y, z, 2 * s));"
    "turbulencex(x, y, z, s) : swirl`_(noise3x, x, y, z, s);"
    "turbulencey(x, y, z, s) : swirl`_(noise3y, x, y, z, s);"
    "turbulencez(x, y, z, s) : swirl`_(noise3z, x, y, z, s);"

    /* The normal distribution's inverse, by Abramowitz and Stegun 26.2.23. */
    "deviate`_(t) : t - (2.515517 + 0.802853 * t + 0.010328 * sq(t)) /"
    "    (1 + 1.432788 * t + 0.189269 * sq(t) + 0.001308 * t * sq(t));"
    "tail`_(share) : deviate`_(sqrt(-2 * log(share)));"
    "unif2norm(share) : if(0.5 - share, -tail`_(share), tail`_(1 - share));"
    "nrand(seed) : unif2norm(rand(seed));"

    /* Coordinates on a plane: U is level, and V climbs. */
    "tilt`_ = sq(Nx) + sq(Ny);"
    "U = if(tilt`_ - FTINY, (Nx * Py - Ny * Px) / tilt`_, Px);"
    "V = if(tilt`_ - FTINY, Pz - Nz * (Nx * Px + Ny * Py) / tilt`_, Py);"

    /* The surface's frame, which the last three real arguments turn. */
    "up`_(axis) = arg(AC - 3 + axis);"
    "z`_(axis) = select(axis, NxP, NyP, NzP);"
    "side`_(axis) = cross(axis, up`_, z`_);"
    "y`_(axis) = side`_(axis) / sqrt(dot(side`_, side`_));"
    "x`_(axis) = cross(axis, z`_, y`_);"
    "along`_(unit, x, y, z) = x * unit(1) + y * unit(2) + z * unit(3);"
    "Ldx(x, y, z) = along`_(x`_, x, y, z);"
    "Ldy(x, y, z) = along`_(y`_, x, y, z);"
    "Ldz(x, y, z) = along`_(z`_, x, y, z);"
    "Idx = -Ldx(Dx, Dy, Dz); Idy = -Ldy(Dx, Dy, Dz); Idz = RdotP;";
// clang-format on
