/* Exact spheres, perhaps stretched. They are solved in double precision, so a planet is as smooth as a marble. */
#pragma once

#include "trace/embree.h"
#include "trace/geometry.h"

RTCGeometry lp_create_ellipsoids(RTCDevice device, const lp_geometry *geometry) LP_PER_LEVEL(lp_create_ellipsoids);
