// A journal holds every chunk that a change rewrites, as it is stored before and after. It is whole
// before the world is touched, and saved it is the undo file, whose form docs/schematics.md gives.

#ifndef HOST_COMMANDS_PASTE_JOURNAL_H
#define HOST_COMMANDS_PASTE_JOURNAL_H

#include "commands/paste/chunk_files.h"
#include "minecraft/entity/entity.h"

#define JOURNAL_MAX_BYTES ((size_t)2 << 30)

typedef enum record_kind {
    RECORD_EDITED,
    RECORD_RELIT,   // only its light changes
    RECORD_WATCHED, // it stays as it is, but the light that was written depends on it
} record_kind;

enum { BEFORE, AFTER };

typedef struct journal_record {
    wick_chunk_pos at;
    record_kind kind;
    chunk_folder folder;
    stored_chunk versions[2]; // the compression is 0 for one that is absent. None if it is watched
    uint64_t hash;            // if it is watched
} journal_record;

// Empty when zeroed.
typedef struct journal {
    mc_buffer records;  // those of one folder and region follow one another
    mc_buffer entities; // of mc_uuid: those that the change adds
} journal;

void journal_free(journal *log);
bool journal_add(journal *log, const journal_record *record, mc_error *why);

// A record points into the journal.
mc_reader journal_records(const journal *log);
bool journal_next(mc_reader *records, journal_record *record);

// Of its stream, which is empty if it is absent or cannot be read.
uint64_t journal_hash(const stored_chunk *stored);
bool is_same_stream(const stored_chunk *a, const stored_chunk *b);

// Adds the file's bytes to `out`.
void journal_encode(const journal *log, mc_buffer *out);
bool journal_decode(journal *log, mc_span file, mc_error *why);

// Gives every chunk its version BEFORE or AFTER, a region at a time. Fails at one that is in
// neither.
bool journal_apply(const journal *log, chunk_files *files, int version, mc_error *why);

#endif
