#include "edit/sheet.h"

#include "support/toy_blocks.h"

uint32_t payload_bytes(uint8_t number, uint8_t bytes[LONGEST_PAYLOAD]) {
    memset(bytes, number, LONGEST_PAYLOAD);
    return number ? 1U + number % LONGEST_PAYLOAD : 0;
}

uint8_t payload_number(const void *bytes, uint32_t length) {
    uint8_t expected[LONGEST_PAYLOAD];
    const uint8_t number = length ? *(const uint8_t *)bytes : 0;
    require(payload_bytes(number, expected) == length &&
                !(length && memcmp(bytes, expected, length)),
            "a payload of %u bytes is garbled", length);
    return number;
}

sheet *sheet_make(void) {
    sheet *plain = must_allocate(1, sizeof *plain);
    memset(plain->states, 0xFF, sizeof plain->states);
    memset(plain->biomes, 0xFF, sizeof plain->biomes);
    return plain;
}

void sheet_set(sheet *plain, size_t cell, uint32_t state, uint8_t payload) {
    if (plain->states[cell] == UNSET)
        plain->first_set[cell] = ++plain->clock;
    plain->states[cell] = state;
    plain->payloads[cell] = payload;
}

static void random_span(dice *d, int kind, int32_t *low, int32_t *high) {
    *low = dice_between(d, LOW, HIGH);
    *high = *low + dice_below(d, kind == 0 ? 4 : SIDE);
    *high = *high > HIGH ? HIGH : *high;
    if (kind == 1 || (kind > 1 && dice_chance(d, 30))) {
        *low &= ~15;
        *high |= 15;
    }
}

wick_box random_box(dice *d) {
    const int kind = dice_below(d, 5);
    wick_box box;
    random_span(d, kind, &box.min_x, &box.max_x);
    random_span(d, kind, &box.min_y, &box.max_y);
    random_span(d, kind, &box.min_z, &box.max_z);
    return box;
}

void sheet_fill(sheet *plain, wick_box box, uint32_t state) {
    EACH_CELL(box) {
        sheet_set(plain, cell_at(x, y, z), state, 0);
    }
}

void sheet_fill_biome(sheet *plain, wick_box box, uint32_t biome) {
    EACH_CELL(box) {
        plain->biomes[cube_at(x, y, z)] = biome;
    }
}

void sheet_unset(sheet *plain, wick_box box) {
    EACH_CELL(box) {
        sheet_set(plain, cell_at(x, y, z), UNSET, 0);
        if (x + 3 <= box.max_x && y + 3 <= box.max_y && z + 3 <= box.max_z)
            plain->biomes[cell_at(x, y, z)] = UNSET;
    }
}

void sheet_replace(sheet *plain, const sheet *world, wick_box box, uint32_t from, uint32_t to) {
    EACH_CELL(box) {
        const size_t cell = cell_at(x, y, z);
        if ((plain->states[cell] == UNSET && world ? world : plain)->states[cell] == from)
            sheet_set(plain, cell, to, 0);
    }
}

static bool is_within(int32_t x, int32_t y, int32_t z) {
    return x >= LOW && x <= HIGH && y >= LOW && y <= HIGH && z >= LOW && z <= HIGH;
}

void sheet_paste(sheet *plain, const sheet *source, wick_box box, const int32_t by[3],
                 uint32_t flags) {
    EACH_CELL(box) {
        const uint32_t state = source->states[cell_at(x, y, z)];
        if (state != UNSET &&
            !(flags & WICK_WITHOUT_AIR && toy_block(state)->flags & WICK_BLOCK_AIR))
            sheet_set(plain, cell_at(x + by[0], y + by[1], z + by[2]), state,
                      flags & WICK_WITHOUT_PAYLOADS ? 0 : source->payloads[cell_at(x, y, z)]);
        const uint32_t biome = source->biomes[cube_at(x, y, z)];
        const int32_t to[3] = {(x & ~3) + 2 + by[0], (y & ~3) + 2 + by[1], (z & ~3) + 2 + by[2]};
        if (biome != UNSET && !(flags & WICK_WITHOUT_BIOMES) && is_within(to[0], to[1], to[2]))
            plain->biomes[cube_at(to[0], to[1], to[2])] = biome;
    }
}

void assert_same_sheets(const sheet *found, const sheet *expected) {
    if (memcmp(found, expected, offsetof(sheet, first_set)) == 0)
        return;
    EACH_CELL(EVERYWHERE) {
        const size_t i = cell_at(x, y, z);
        require(found->states[i] == expected->states[i] &&
                    found->biomes[i] == expected->biomes[i] &&
                    found->payloads[i] == expected->payloads[i],
                "%d %d %d has state %d, biome %d and payload %d, not %d, %d and %d", x, y, z,
                found->states[i], found->biomes[i], found->payloads[i], expected->states[i],
                expected->biomes[i], expected->payloads[i]);
    }
}
