// A chunk part in a swap's state. It is written in the form that it has, cold or decoded, as
// compressing would be most of the pause.

#ifndef WICK_STORE_PART_STATE_H
#define WICK_STORE_PART_STATE_H

#include "store/clone_group.h"

// What a clone group shares is written once, and then referred to by number. While saving, the maps
// hold numbers by address. While restoring, they hold addresses by number. Both count from 1.
typedef struct ref_table {
    clone_group *group;
    map pages, parts, sections;
    uint32_t version;       // of the state that is restored
    section_scratch *space; // likewise
} ref_table;

void ref_table_free(ref_table *refs);

// Writes the object's number, 0 for NULL, and says whether the object must follow.
bool save_number(map *numbers, const void *object, writer *out);

// `saved` may be NULL.
void part_save(ref_table *refs, const chunk_part *saved, writer *out);
// Whatever it leaves in `*slot` is the caller's to release, even after a failure.
wick_status part_restore(ref_table *refs, part_kind which, chunk_part **slot, reader *in,
                         wick_error *error);

#endif
