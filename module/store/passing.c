// Passes stores to the next engine by moving their pages, pins and interned sections, with all that
// those point to. It takes the same time however much they hold.

#include "store/passing.h"

#include "base/handover.h"

uint64_t stores_layout(void) {
    enum { REVISION = 1 };
    // clang-format off
    const uint64_t numbers[] = {
        REVISION, map_layout(), packed_layout(), payloads_layout(),
        sizeof(page), LAYOUT_FIELD(page, owners), LAYOUT_FIELD(page, x), LAYOUT_FIELD(page, z),
        LAYOUT_FIELD(page, trusted), LAYOUT_FIELD(page, parts),
        sizeof(pin), LAYOUT_FIELD(pin, x), LAYOUT_FIELD(pin, z), LAYOUT_FIELD(pin, counts),
        LAYOUT_FIELD(pin, parts),
        sizeof(chunk_part), LAYOUT_FIELD(chunk_part, owners), LAYOUT_FIELD(chunk_part, pins),
        LAYOUT_FIELD(chunk_part, which), LAYOUT_FIELD(chunk_part, written),
        LAYOUT_FIELD(chunk_part, idle), LAYOUT_FIELD(chunk_part, weight),
        LAYOUT_FIELD(chunk_part, own_bytes), offsetof(chunk_part, cold),
        offsetof(chunk_part, decoded),
        sizeof(cold_frame), LAYOUT_FIELD(cold_frame, level), LAYOUT_FIELD(cold_frame, repeats),
        LAYOUT_FIELD(cold_frame, plain_length), LAYOUT_FIELD(cold_frame, length),
        LAYOUT_FIELD(cold_frame, id_counts),
        sizeof(content), offsetof(content, data), LAYOUT_FIELD(content, heights),
        LAYOUT_FIELD(content, payload_bytes),
        sizeof(stored_section), LAYOUT_FIELD(stored_section, blocks),
        LAYOUT_FIELD(stored_section, biomes), LAYOUT_FIELD(section_field, value),
        sizeof(interned_section), LAYOUT_FIELD(interned_section, owners),
        LAYOUT_FIELD(interned_section, length), LAYOUT_FIELD(interned_section, listed),
        LAYOUT_FIELD(interned_section, hash), LAYOUT_FIELD(interned_section, blocks),
        LAYOUT_FIELD(interned_section, serial),
    };
    // clang-format on
    return layout_hash(numbers, sizeof numbers);
}

void store_pass(const store *s, writer *out) {
    write_address(out, &s->pages);
    write_address(out, &s->pins);
    write_address(out, &s->data);
}

wick_status store_receive(store *s, reader *in, wick_error *error) {
    TRY(read_move(in, &s->pages, sizeof s->pages, error));
    TRY(read_move(in, &s->pins, sizeof s->pins, error));
    return read_move(in, &s->data, sizeof(payload *), error);
}

enum { TOTALS = 6 };

static uint64_t *total(clone_group *group, int index) {
    return (uint64_t *[TOTALS]){&group->idle_bytes,
                                &group->part_bytes,
                                &group->cold_bytes,
                                &group->schema.interned.count,
                                &group->schema.interned.bytes,
                                &group->schema.interned.last_serial}[index];
}

void group_pass(clone_group *group, writer *out) {
    write_address(out, &group->schema.interned.by_hash);
    write_address(out, &group->idle);
    for (int i = 0; i < TOTALS; i++)
        write_address(out, total(group, i));
}

wick_status group_receive(clone_group *group, reader *in, wick_error *error) {
    TRY(read_move(in, &group->schema.interned.by_hash, sizeof(map), error));
    TRY(read_move_list(in, &group->idle, error));
    for (int i = 0; i < TOTALS; i++)
        TRY(read_move(in, total(group, i), sizeof(uint64_t), error));
    return WICK_OK;
}
