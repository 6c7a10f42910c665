/* Curved shapes as Embree's user geometry. */
#pragma once

#include "trace/embree.h"
#include "trace/geometry.h"

RTCGeometry lp_create_curved_shapes(RTCDevice device, const lp_geometry *geometry)
    LP_PER_LEVEL(lp_create_curved_shapes);
