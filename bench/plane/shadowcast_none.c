#include "plane/shadowcast.h"

const shadowcaster *const shadowcast = NULL;
