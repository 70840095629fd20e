// The sections of a window that a mend has come near. For kernel sources alone.

#ifndef WICK_LIGHT_KERNEL_PATCHES_H
#define WICK_LIGHT_KERNEL_PATCHES_H

#include "light/kernel/mend.h"
#include "light/kernel/wave.h"

typedef struct patch {
    mended record;
    const terrain *terrain;
    glow **light, **beside[FACES];
    struct patch *next_to[FACES]; // found on first use
    const seals *walls;
    uint8_t *likeness;
    uint16_t seed_levels;
    layer_mask enterable;    // or holding a seed
    layer_mask woken[2];     // layers that a step must visit, by the parity of its level
    uint16_t careful_levels; // those with seeds, or all if it has seals or murky cells
    // The cells of a layer that may change. Those on the window's rim depend on what lies outside.
    uint16_t movable[16];
    bool examined, written;
} patch;

// Where the light of one section may be wrong, and at which levels.
typedef struct sore {
    patch *patch;
    uint16_t levels;
    uint16_t until_lit; // a cell whose getting light ends the sore, or WHOLE_SECTION
    ripple reach;
} sore;

typedef struct mender {
    const window *around;
    arena *scratch;
    uint16_t *index; // by column and section: a patch's place in `patches` and one, or 0
    patch **patches, **woken[2];
    size_t patch_count, woken_count[2];
    // Of each section's layers, in 5x5 columns so that the window's rim has neighbours too.
    uint8_t *likeness;
    ptrdiff_t toward[FACES];
    sore *sores;
    size_t sore_count;
    mended *written;
    glow *dark;  // stands in for a missing neighbour
    glow *spare; // a copy of `spare_of`, for a step that may turn out to change nothing
    const glow *spare_of;
    patch *unknown, *absent; // neighbours that are never woken: not looked for yet, and not there
    bool refused;
} mender;

#define patch_at PER_CPU(patch_at)
#define find_patch PER_CPU(find_patch)
#define examine PER_CPU(examine)
#define copy_shared PER_CPU(copy_shared)

// NULL when memory is refused.
patch *patch_at(mender *m, int column, int section);
// Settles `next_to[face]`.
void find_patch(mender *m, patch *p, int face);
// Finds a patch's neighbours and seals. Many are only found to be solid, so this waits until one is
// stepped into.
void examine(mender *m, patch *p);
glow *copy_shared(mender *m, const patch *p);

// The glow that a step may write to, or NULL. If it does change it, it must call keep_written.
ALWAYS_INLINE glow *writable(mender *m, const patch *p) {
    return glow_is_shared(m->around->shared, *p->light) ? copy_shared(m, p) : *p->light;
}

ALWAYS_INLINE void keep_written(mender *m, patch *p, glow *light) {
    if (p->written)
        return;
    p->written = true;
    p->record.was_shared = light == m->spare;
    p->record.next = m->written;
    m->written = &p->record;
    *p->light = light;
    m->spare = p->record.was_shared ? NULL : m->spare;
}

#endif
