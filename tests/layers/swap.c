#include "swap.h"

wick_status swap_engine(rig *host, wick_error *error) {
    return wick_swap(&host->wick, rig_path("WICK_MODULE"), error);
}
