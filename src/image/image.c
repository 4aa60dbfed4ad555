#include "pixelpair/pixelpair.h"
