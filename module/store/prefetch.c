// Follows the pins of a neighbourhood to their parts, one step for all of them at a time. Like a
// supplier's reading, it needs no lock.

#include "store/prefetch.h"

// Leaves the pins of the loaded chunks that are `wanted`, a bit for each, and returns their count.
static int fetch_parts(const store *s, const chunk *at, unsigned wanted,
                       const pin *pins[NEIGHBOURHOOD]) {
    int count = 0;
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (wanted >> i & 1)
            map_prefetch(&s->pins, map_key(at->x + i % 3 - 1, at->z + i / 3 - 1));
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        if (wanted >> i & 1 && chunk_loaded(at->neighbours[i]))
            prefetch_bytes(pins[count++] = store_pin_at(s, at->x + i % 3 - 1, at->z + i / 3 - 1),
                           sizeof(pin) + 63);
    for (int i = 0; i < count; i++)
        for (part_kind which = 0; which < PARTS; which++)
            if (pins[i]->parts[which])
                prefetch_bytes(pins[i]->parts[which], sizeof(chunk_part) + 63);
    return count;
}

void store_prefetch_change(const world *w, const chunk *at, int section) {
    const store *s = w->state[FEATURE_STORE];
    const pin *pins[NEIGHBOURHOOD];
    const int count = fetch_parts(s, at, ~0U, pins);
    // Light has a section below the world, and blocks have none.
    const int low = section > 1 ? section - 2 : 0;
    const int end = section < w->extent.section_count ? section + 1 : section;
    for (int i = 0; i < count; i++) {
        const chunk_part *const *parts = (const chunk_part *const *)pins[i]->parts;
        for (int y = low; y < end; y++) {
            if (parts[CONTENT])
                __builtin_prefetch(&parts[CONTENT]->content->sections[y]);
            if (parts[LIGHT])
                __builtin_prefetch(&parts[LIGHT]->light[y + 1]);
        }
    }
    for (int i = 0; i < count; i++) {
        const chunk_part *const *parts = (const chunk_part *const *)pins[i]->parts;
        for (int y = low; y < end; y++) {
            if (parts[CONTENT])
                __builtin_prefetch(parts[CONTENT]->content->sections[y].blocks.mixed);
            if (parts[LIGHT])
                __builtin_prefetch(parts[LIGHT]->light[y + 1].mixed);
        }
    }
    const chunk_part *own = store_pin_at(s, at->x, at->z)->parts[CONTENT];
    const interned_section *changed = own ? own->content->sections[section - 1].blocks.mixed : NULL;
    if (changed && changed->blocks.bits <= 8)
        prefetch_bytes(changed->blocks.words, layout_bytes(changed->blocks.bits) + 64);
}

void store_prefetch_events(const world *w, const chunk *at) {
    const store *s = w->state[FEATURE_STORE];
    unsigned wanted = 0;
    for (int i = 0; i < NEIGHBOURHOOD; i++)
        wanted |=
            (unsigned)(at->neighbours[i] && list_linked(&at->neighbours[i]->pending_events.link))
            << i;
    const pin *pins[NEIGHBOURHOOD];
    for (int i = fetch_parts(s, at, wanted, pins); i-- > 0;)
        if (pins[i]->parts[LIGHT])
            prefetch_bytes(pins[i]->parts[LIGHT]->light,
                           (unsigned)(w->extent.section_count + 2) * sizeof(section_field));
}
