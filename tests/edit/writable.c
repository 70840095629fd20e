// The editor's callbacks.

#include <stdio.h>

#include "edit/editor.h"
#include "support/views.h"

typedef struct loan {
    int32_t x, z;
    uint32_t access;
    encoded_view encoded;
} loan;

// A failed assertion cannot leave a callback, which may be on another thread.
#define INSIST(condition)                                                                          \
    ((condition) ? (void)0 : (fprintf(stderr, "in a callback: not %s\n", #condition), abort()))

static bool fails(editor *e) {
    return ++e->callbacks == e->fail_at;
}

static size_t cell_in(const loan *lent, int32_t section_y, uint32_t cell) {
    INSIST(section_y >= LOW / 16 && section_y <= HIGH / 16 && cell < WICK_SECTION_CELLS);
    return cell_at(lent->x * 16 + (int)(cell & 15), section_y * 16 + (int)(cell >> 8),
                   lent->z * 16 + (int)(cell >> 4 & 15));
}

static size_t cube_in(const loan *lent, int32_t section_y, int cube) {
    return cell_in(lent, section_y, wick_cell_index(cube % 4 * 4, cube / 16 * 4, cube / 4 % 4 * 4));
}

static void put_state(editor *e, const loan *lent, int32_t section_y, uint32_t cell,
                      uint32_t state) {
    INSIST(lent->access == WICK_ACCESS_WRITE);
    e->world->states[cell_in(lent, section_y, cell)] = state;
    model_set(&e->host.blocks, lent->x * 16 + (int)(cell & 15), section_y * 16 + (int)(cell >> 8),
              lent->z * 16 + (int)(cell >> 4 & 15), state % TOY_STATES);
}

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    editor *e = context;
    if (fails(e))
        return WICK_SYSTEM;
    INSIST(e->host.blocks.present[chunk_number(x, z)]);
    INSIST(e->loans[chunk_number(x, z)]++ == 0 || access == WICK_ACCESS_READ);
    if (e->on_acquire)
        e->on_acquire(e);
    loan *lent = *chunk = must_allocate(1, sizeof *lent);
    *lent = (loan){.x = x, .z = z, .access = access};
    return WICK_OK;
}

static void release(void *context, void *chunk) {
    loan *lent = chunk;
    ((editor *)context)->loans[chunk_number(lent->x, lent->z)]--;
    encoded_view_free(&lent->encoded);
    free(lent);
}

// Every callback ends the last view, so that a sanitizer sees one that is read too late.
static bool refuses(editor *e, loan *lent) {
    encoded_view_free(&lent->encoded);
    lent->encoded = (encoded_view){0};
    return fails(e);
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    editor *e = context;
    loan *lent = chunk;
    if (refuses(e, lent))
        return WICK_SYSTEM;
    uint32_t states[WICK_SECTION_CELLS];
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell += 16)
        memcpy(states + cell, e->world->states + cell_in(lent, section_y, cell),
               16 * sizeof *states);
    dice d = {e->view_seed + (uint64_t)chunk_number(lent->x, lent->z) * 8 + (uint64_t)section_y};
    view_form form = random_view_form(&d);
    form.large_states = false;
    if (dice_chance(&d, 60))
        form = (view_form){.bits = 4, .palette_bytes = 4};
    if (form.bits == 4 && memcmp(states, states + 1, sizeof states - sizeof *states) == 0)
        view->state = states[0];
    else
        encode_view(states, form, &d, &lent->encoded, view);
    return WICK_OK;
}

static void check_layout(const wick_supplier *wanted, const wick_view *view) {
    const uint32_t per_word = 64 / view->bits, least = wanted->least_bits ? wanted->least_bits : 4;
    const uint32_t most = wanted->most_bits ? wanted->most_bits : least > 8 ? least : 8;
    INSIST(view->data_bytes == (WICK_SECTION_CELLS + per_word - 1) / per_word * 8);
    if (!view->palette) {
        INSIST(view->bits == (wanted->direct_bits ? wanted->direct_bits : 32));
        return;
    }
    INSIST(most != WICK_NO_PALETTE && view->bits >= least && view->bits <= most);
    INSIST(view->palette_count <= 1U << view->bits);
    INSIST(view->palette_entry_bytes == (wanted->palette_entry_bytes == 2 ? 2U : 4U));
}

static uint32_t state_in(const wick_view *view, uint32_t cell) {
    if (view->bits == 0)
        return view->state;
    const uint32_t per_word = 64 / view->bits;
    const uint64_t word = ((const uint64_t *)view->data)[cell / per_word];
    const uint32_t value = word >> cell % per_word * view->bits & ((1ULL << view->bits) - 1);
    INSIST(!view->palette || value < view->palette_count);
    return !view->palette                   ? value
           : view->palette_entry_bytes == 2 ? ((const uint16_t *)view->palette)[value]
                                            : ((const uint32_t *)view->palette)[value];
}

static wick_status write_section(void *context, void *chunk, int32_t section_y,
                                 const wick_view *blocks) {
    editor *e = context;
    if (refuses(e, chunk))
        return WICK_SYSTEM;
    e->section_writes++;
    e->uniform_writes += blocks->bits == 0;
    if (blocks->bits > 0)
        check_layout(&e->supplier, blocks);
    for (uint32_t cell = 0; cell < WICK_SECTION_CELLS; cell++)
        put_state(e, chunk, section_y, cell, state_in(blocks, cell));
    return WICK_OK;
}

// When it fails, it does so halfway.
static wick_status write_cells(void *context, void *chunk, int32_t section_y, const uint16_t *cells,
                               const uint32_t *states, uint32_t count) {
    editor *e = context;
    const bool failing = refuses(e, chunk);
    e->cell_writes++;
    for (uint32_t i = 0; i < (failing ? count / 2 : count); i++)
        put_state(e, chunk, section_y, cells[i], states[i]);
    return failing ? WICK_SYSTEM : WICK_OK;
}

static wick_status read_biomes(void *context, void *chunk, int32_t section_y, uint32_t *biomes) {
    editor *e = context;
    for (int cube = 0; cube < (int)WICK_SECTION_BIOMES; cube++)
        biomes[cube] = e->world->biomes[cube_in(chunk, section_y, cube)];
    return refuses(e, chunk) ? WICK_SYSTEM : WICK_OK;
}

static wick_status write_biomes(void *context, void *chunk, int32_t section_y,
                                const uint32_t *biomes) {
    editor *e = context;
    if (refuses(e, chunk))
        return WICK_SYSTEM;
    for (int cube = 0; cube < (int)WICK_SECTION_BIOMES; cube++)
        e->world->biomes[cube_in(chunk, section_y, cube)] = biomes[cube];
    return WICK_OK;
}

static wick_status list_payloads(void *context, void *chunk, int32_t section_y,
                                 wick_payload_fn take, void *taker) {
    editor *e = context;
    wick_status status = refuses(e, chunk) ? WICK_SYSTEM : WICK_OK;
    for (uint32_t row = WICK_SECTION_CELLS; row > 0; row -= 16) {
        const uint8_t *numbers = e->world->payloads + cell_in(chunk, section_y, row - 16);
        uint8_t bytes[LONGEST_PAYLOAD];
        for (uint32_t x = 0; x < 16 && status == WICK_OK; x++)
            if (numbers[x])
                status = take(taker, row - 16 + x, bytes, payload_bytes(numbers[x], bytes));
    }
    return status;
}

static wick_status write_payload(void *context, void *chunk, int32_t section_y, uint32_t cell,
                                 const void *bytes, uint32_t length) {
    editor *e = context;
    if (refuses(e, chunk))
        return WICK_SYSTEM;
    e->world->payloads[cell_in(chunk, section_y, cell)] = payload_number(bytes, length);
    return WICK_OK;
}

wick_supplier writable_supplier(editor *e) {
    return (wick_supplier){.size = sizeof(wick_supplier),
                           .context = e,
                           .acquire = acquire,
                           .release = release,
                           .view_blocks = view_blocks,
                           .write_section = write_section,
                           .write_cells = write_cells,
                           .read_biomes = read_biomes,
                           .write_biomes = write_biomes,
                           .list_payloads = list_payloads,
                           .write_payload = write_payload};
}

static wick_status name_of(void *context, uint32_t kind, uint32_t id, char *name, uint32_t capacity,
                           uint32_t *length) {
    editor *e = context;
    char whole[32];
    id ^= e->renumbering;
    *length = (uint32_t)snprintf(whole, sizeof whole, "%c%u", "sb"[kind], id);
    memcpy(name, whole, *length < capacity ? *length : capacity);
    return fails(e) ? WICK_SYSTEM : kind == WICK_NAME_BIOME && id >= 100 ? WICK_ABSENT : WICK_OK;
}

static wick_status id_of(void *context, uint32_t kind, const char *name, uint32_t length,
                         uint32_t *id) {
    editor *e = context;
    char whole[32] = "";
    memcpy(whole, name, length < sizeof whole ? length : 0);
    *id = (uint32_t)strtoul(whole + 1, NULL, 10) ^ e->renumbering;
    if (fails(e))
        return WICK_SYSTEM;
    return whole[0] != "sb"[kind] || (kind == WICK_NAME_BIOME && *id >= 100) ? WICK_ABSENT
                                                                             : WICK_OK;
}

wick_registry naming_registry(editor *e) {
    wick_registry registry = toy_registry;
    registry.context = e;
    registry.name_of = name_of;
    registry.id_of = id_of;
    return registry;
}
