#include "commands/learn/evidence.h"

#include <stdlib.h>

cell_place place_first(cell_place a, cell_place b) {
    if (!a.is_set || !b.is_set)
        return a.is_set ? a : b;
    bool a_is_first = a.dimension != b.dimension ? a.dimension < b.dimension
                      : a.x != b.x               ? a.x < b.x
                      : a.z != b.z               ? a.z < b.z
                                                 : a.y < b.y;
    return a_is_first ? a : b;
}

static bool fits(const observation *seen, hypothesis tried) {
    if (tried.emission > seen->block_level)
        return false;
    if (!(seen->kinds >> CELL_BESIDE_LIGHT & 1))
        return true;
    const uint16_t *opacities =
        tried.emission == seen->block_level ? seen->as_source : seen->as_receiver;
    return opacities[tried.shape] >> tried.opacity & 1;
}

static void add_votes(evidence *all, const observation *seen, uint64_t count) {
    for (int shape = 0; shape < SHAPES; shape++) {
        for (int opacity = 0; opacity < LEVELS; opacity++) {
            uint64_t as_source = count * (seen->as_source[shape] >> opacity & 1);
            uint64_t as_receiver = count * (seen->as_receiver[shape] >> opacity & 1);
            all->differences[seen->block_level][shape][opacity] += as_source;
            if (seen->block_level > 0)
                all->differences[seen->block_level - 1][shape][opacity] += as_receiver - as_source;
        }
    }
}

bool evidence_add(evidence *all, const observation *seen, uint64_t count, cell_place place,
                  hypothesis favoured) {
    if (seen->kinds >> CELL_BESIDE_LIGHT & 1) {
        if (!all->differences && !(all->differences = calloc(LEVELS, sizeof *all->differences)))
            return false;
        add_votes(all, seen, count);
    }
    for (int kind = 0; kind < CELL_KINDS; kind++)
        all->cells[kind] += count * (seen->kinds >> kind & 1);

    if (seen->kinds >> CELL_LIT & 1 && !fits(seen, favoured)) {
        all->counterexample = place_first(all->counterexample, place);
        all->against_at_seams += count * (seen->kinds >> CELL_AT_SEAM & 1);
    } else if (seen->rank >= all->example_rank) {
        all->example = seen->rank > all->example_rank ? place : place_first(all->example, place);
        all->example_rank = seen->rank;
    }
    return true;
}

void evidence_clear(evidence *all) {
    free(all->differences);
    *all = (evidence){0};
}

uint64_t evidence_for(const evidence *all, hypothesis tried) {
    uint64_t count = 0;
    for (int emission = tried.emission; all->differences && emission < LEVELS; emission++)
        count += all->differences[emission][tried.shape][tried.opacity];
    return count;
}

// A cell in the dark shows that the block gives no light, and nothing else.
uint64_t evidence_against(const evidence *all, hypothesis tried) {
    return all->cells[tried.emission == 0 ? CELL_BESIDE_LIGHT : CELL_LIT] -
           evidence_for(all, tried);
}
