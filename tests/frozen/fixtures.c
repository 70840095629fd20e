#include "frozen/fixtures.h"

#include <xxhash.h>

#include "frozen/scenes.h"

const pack_fixture pack_fixtures[PACK_FIXTURES] = {{"default.wickworld", WICK_PACK_DEFAULT, false},
                                                   {"fast.wickworld", WICK_PACK_FAST, false},
                                                   {"small.wickworld", WICK_PACK_SMALL, false},
                                                   {"coded.wickworld", WICK_PACK_DEFAULT, true}};

static FILE *open_fixture(const char *folder, const char *name, const char *mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, mode);
    require(file, "%s: %s", path, strerror(errno));
    return file;
}

bytes fixture_read(const char *folder, const char *name) {
    FILE *file = open_fixture(folder, name, "rb");
    bytes all = {0};
    char piece[4096];
    for (size_t length; (length = fread(piece, 1, sizeof piece, file)) > 0;)
        assert_int_equal(bytes_add(&all, piece, length), WICK_OK);
    fclose(file);
    require(all.data, "%s is empty", name);
    return all;
}

void fixture_write(const char *folder, const char *name, bytes contents) {
    FILE *file = open_fixture(folder, name, "wb");
    assert_int_equal(fwrite(contents.data, 1, contents.length, file), contents.length);
    assert_int_equal(fclose(file), 0);
}

static void replace_once(bytes state, uint64_t old, uint64_t new) {
    uint8_t *place = memmem(state.data, state.length, &old, sizeof old);
    require(place, "the state lacks 0x%llx", (unsigned long long)old);
    memcpy(place, &new, sizeof new);
    require(!memmem(state.data, state.length, &old, sizeof old), "the state has 0x%llx twice",
            (unsigned long long)old);
}

static void exchange(const host *h, bytes state, bool hiding) {
    // A token is the index here, so the list grows only at its end.
    const uintptr_t addresses[] = {(uintptr_t)h->supplier.context,
                                   (uintptr_t)h->supplier.acquire,
                                   (uintptr_t)h->supplier.view_blocks,
                                   (uintptr_t)h->supplier.write_section,
                                   (uintptr_t)h->supplier.read_biomes,
                                   (uintptr_t)h->supplier.write_biomes,
                                   (uintptr_t)h->supplier.list_payloads,
                                   (uintptr_t)h->supplier.write_payload,
                                   (uintptr_t)h->codec.encode,
                                   (uintptr_t)h->codec.decode,
                                   (uintptr_t)raise_ground,
                                   (uintptr_t)plant_logs};
    uint64_t checksum;
    require(state.length > sizeof checksum, "the state is cut short");
    state.length -= sizeof checksum;
    memcpy(&checksum, state.data + state.length, sizeof checksum);
    assert_int_equal(checksum, XXH3_64bits(state.data, state.length));
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        const uint64_t token = UINT64_C(0xADD2E55ADD2E5500) + i;
        replace_once(state, hiding ? addresses[i] : token, hiding ? token : addresses[i]);
    }
    checksum = XXH3_64bits(state.data, state.length);
    memcpy(state.data + state.length, &checksum, sizeof checksum);
}

void state_hide_addresses(const host *h, bytes state) {
    exchange(h, state, true);
}

void state_restore_addresses(const host *h, bytes state) {
    exchange(h, state, false);
}
