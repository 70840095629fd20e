#include "store/pack/record.h"

#include "store/varint.h"

void record_write(cold_frame *cold, part_kind which, name_table *names, writer *out) {
    for (uint32_t kind = 0; kind < NAME_KINDS && which == CONTENT; kind++) {
        write_varint(out, cold->id_counts[kind]);
        for (uint32_t i = 0; i < cold->id_counts[kind]; i++)
            write_varint(out, names_number(names, kind, frame_ids(cold, kind)[i], &out->failed));
    }
    write_varint(out, cold->plain_length);
    write_varint(out, cold->length);
    write_bytes(out, frame_bytes(cold), cold->length);
}

// A frame as it lies in a record.
typedef struct found_frame {
    reader numbers[NAME_KINDS];
    uint32_t counts[NAME_KINDS], plain_length, length;
    const uint8_t *bytes;
} found_frame;

static found_frame next_frame(const directory *pack, part_kind which, reader *in) {
    found_frame found = {0};
    for (uint32_t kind = 0; kind < NAME_KINDS && which == CONTENT; kind++) {
        found.counts[kind] = read_varint(in);
        found.numbers[kind] = *in;
        for (uint32_t i = 0; i < found.counts[kind] && !in->failed; i++)
            read_expect(in, read_varint(in) < pack->names.counts[kind]);
    }
    found.plain_length = read_varint(in);
    found.length = read_varint(in);
    found.bytes = read_span(in, found.length);
    return found;
}

wick_status record_read(const directory *pack, const wick_codec *codec, const entry *at,
                        part_kind which, cold_frame **out, wick_error *error) {
    reader in = {.next = at->record, .left = at->length};
    found_frame frames[PARTS] = {0};
    for (part_kind next = 0; next < PARTS; next++)
        if (at->flags >> next & 1)
            frames[next] = next_frame(pack, next, &in);
    found_frame *found = &frames[which];
    if (in.failed || in.left > 0 || !found->bytes ||
        !coder_lengths_agree(codec, pack->level, found->bytes, found->length, found->plain_length))
        return fail(error, WICK_DAMAGED, "chunk %d, %d of the pack has impossible sizes or numbers",
                    at->x, at->z);
    const uint8_t level = codec ? WICK_PACK_DEFAULT : (uint8_t)pack->level;
    const cold_frame head = {.level = level,
                             .repeats = pack->names.merged ? LEVEL_NONE : level,
                             .plain_length = found->plain_length,
                             .length = found->length,
                             .id_counts = {found->counts[0], found->counts[1]}};
    cold_frame *made = *out = frame_make(&pack->engine->services, &head);
    if (!made)
        return fail_memory(error);
    for (uint32_t kind = 0; kind < NAME_KINDS; kind++)
        for (uint32_t i = 0; i < found->counts[kind]; i++)
            frame_ids(made, kind)[i] = read_varint(&found->numbers[kind]);
    memcpy(frame_bytes(made), found->bytes, found->length);
    return WICK_OK;
}
