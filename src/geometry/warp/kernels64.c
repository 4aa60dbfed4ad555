#define PXP_REAL_IS_DOUBLE
#include "geometry/warp/kernels/entries.h"
