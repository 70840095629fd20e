#include "support/supplier.h"

#include "support/views.h"
#include "support/world.h"

typedef struct lease {
    int32_t x, z;
    uint32_t access;
    encoded_view views[]; // by section; only the first unless views last
} lease;

static wick_status acquire(void *context, int32_t x, int32_t z, uint32_t access, void **chunk) {
    MAY_FAIL(AT_ACQUIRE);
    model *blocks = context;
    if (blocks->repeats) {
        x = (x % blocks->width + blocks->width) % blocks->width;
        z = (z % blocks->depth + blocks->depth) % blocks->depth;
    }
    const int index = model_chunk(blocks, x, z);
    if (index < 0 || !blocks->present[index]) {
        require_in_callback(!blocks->must_be_present);
        return WICK_ABSENT;
    }
    require_in_callback(blocks->leases[index]++ == 0 || access == WICK_ACCESS_READ);
    blocks->acquires++;
    lease *held = *chunk =
        must_allocate(1, sizeof *held + blocks->height / 16 * sizeof *held->views);
    *held = (lease){x, z, access};
    return WICK_OK;
}

static void release(void *context, void *chunk) {
    must_fail(AT_RELEASE);
    model *blocks = context;
    lease *held = chunk;
    blocks->leases[model_chunk(blocks, held->x, held->z)]--;
    for (int i = 0; i < blocks->height / 16; i++)
        encoded_view_free(&held->views[i]);
    free(held);
}

// Begins a callback on a section, and says whether it must fail. It frees a view that need not
// last any longer, so that a sanitizer sees one that is read too late.
static bool begin(const model *blocks, lease *held, int32_t section_y, callback at) {
    const int32_t index = section_y - blocks->min_y / 16;
    require_in_callback(at == AT_VIEW_LIGHT || (index >= 0 && index < blocks->height / 16));
    if (!blocks->views_last)
        encoded_view_free(held->views);
    return must_fail(at);
}

static size_t cell_index(const model *blocks, const lease *held, int32_t section_y, uint32_t cell) {
    require_in_callback(cell < WICK_SECTION_CELLS);
    return model_index(blocks, held->x * 16 + (int)(cell & 15), section_y * 16 + (int)(cell >> 8),
                       held->z * 16 + (int)(cell >> 4 & 15));
}

static wick_status view_blocks(void *context, void *chunk, int32_t section_y, wick_view *view) {
    const model *blocks = context;
    lease *held = chunk;
    if (begin(blocks, held, section_y, AT_VIEW_BLOCKS))
        return WICK_SYSTEM;
    encoded_view *memory = &held->views[blocks->views_last ? section_y - blocks->min_y / 16 : 0];
    encoded_view_free(memory);
    // Not on the stack, whose use a test measures.
    uint16_t *states = must_allocate(WICK_SECTION_CELLS, sizeof *states);
    model_read_section(blocks, held->x, section_y, held->z, states);
    if (blocks->views == VIEWS_OF_16_BITS) {
        view->bits = 16;
        view->data = memory->data = (uint8_t *)states;
        return WICK_OK;
    }
    prng rng = {blocks->view_seed + (uint64_t)model_chunk(blocks, held->x, held->z) * 1000 +
                section_y};
    view_form form = random_view_form(&rng);
    const bool paletted = blocks->views == VIEWS_MOSTLY_PALETTED;
    form.large_states &= !paletted;
    if (paletted && rng_chance(&rng, 60))
        form = (view_form){.bits = 4, .palette_bytes = 4};
    if (paletted && form.bits == 4 &&
        !memcmp(states, states + 1, (WICK_SECTION_CELLS - 1) * sizeof *states))
        view->state = states[0];
    else
        encode_view(states, form, &rng, memory, view);
    free(states);
    return WICK_OK;
}

static wick_status view_light(void *context, void *chunk, uint32_t kind, int32_t section_y,
                              const uint8_t **array, uint32_t *level) {
    lease *held = chunk;
    if (begin(context, held, section_y, AT_VIEW_LIGHT))
        return WICK_SYSTEM;
    const uint8_t *copy = world_light(context, kind, held->x, section_y, held->z);
    // Uniform light is lent as a level in some sections, and as an array in others.
    const bool uniform = copy[0] % 17 == 0 && memcmp(copy, copy + 1, WICK_LIGHT_BYTES - 1) == 0;
    *array = uniform && section_y % 2 ? NULL : copy;
    *level = copy[0] & 15;
    return WICK_OK;
}

static void check_layout(const wick_supplier *wanted, const wick_view *view) {
    const uint32_t per_word = 64 / view->bits, least = wanted->least_bits ? wanted->least_bits : 4;
    const uint32_t most = wanted->most_bits ? wanted->most_bits : least > 8 ? least : 8;
    require_in_callback(view->data_bytes == (WICK_SECTION_CELLS + per_word - 1) / per_word * 8);
    if (!view->palette) {
        require_in_callback(view->bits == (wanted->direct_bits ? wanted->direct_bits : 32));
        return;
    }
    require_in_callback(most != WICK_NO_PALETTE && view->bits >= least && view->bits <= most);
    require_in_callback(view->palette_count <= 1U << view->bits);
    require_in_callback(view->palette_entry_bytes == (wanted->palette_entry_bytes == 2 ? 2U : 4U));
}

static uint32_t state_in(const wick_view *view, uint32_t cell) {
    if (view->bits == 0)
        return view->state;
    const uint32_t per_word = 64 / view->bits;
    const uint64_t word = ((const uint64_t *)view->data)[cell / per_word];
    const uint32_t value = word >> cell % per_word * view->bits & ((1ULL << view->bits) - 1);
    require_in_callback(!view->palette || value < view->palette_count);
    return !view->palette                   ? value
           : view->palette_entry_bytes == 2 ? ((const uint16_t *)view->palette)[value]
                                            : ((const uint32_t *)view->palette)[value];
}

// The two writes of blocks fail halfway, as their contract allows.
static wick_status write_section(void *context, void *chunk, int32_t section_y,
                                 const wick_view *view) {
    test_world *w = context;
    require_in_callback(((lease *)chunk)->access == WICK_ACCESS_WRITE);
    const bool fails = begin(context, chunk, section_y, AT_WRITE_SECTION);
    w->uniform_writes += view->bits == 0;
    if (view->bits > 0)
        check_layout(&w->supplier, view);
    for (uint32_t row = 0; row < WICK_SECTION_CELLS >> fails; row += 16) {
        uint16_t *cells = w->blocks.cells + cell_index(context, chunk, section_y, row);
        for (uint32_t x = 0; x < 16; x++)
            cells[x] = (uint16_t)state_in(view, row + x);
    }
    return fails ? WICK_SYSTEM : WICK_OK;
}

static wick_status write_cells(void *context, void *chunk, int32_t section_y, const uint16_t *cells,
                               const uint32_t *states, uint32_t count) {
    model *blocks = context;
    require_in_callback(((lease *)chunk)->access == WICK_ACCESS_WRITE);
    const bool fails = begin(blocks, chunk, section_y, AT_WRITE_CELLS);
    for (uint32_t i = 0; i < count >> fails; i++)
        blocks->cells[cell_index(blocks, chunk, section_y, cells[i])] = (uint16_t)states[i];
    return fails ? WICK_SYSTEM : WICK_OK;
}

static uint32_t *biomes_of(const model *blocks, const lease *held, int32_t section_y) {
    return model_biome(blocks, held->x * 16, section_y * 16, held->z * 16);
}

// This and list_payloads fail after they have answered, and the answer must then not be used.
static wick_status read_biomes(void *context, void *chunk, int32_t section_y, uint32_t *biomes) {
    const bool fails = begin(context, chunk, section_y, AT_READ_BIOMES);
    memcpy(biomes, biomes_of(context, chunk, section_y), WICK_SECTION_BIOMES * sizeof *biomes);
    return fails ? WICK_SYSTEM : WICK_OK;
}

static wick_status write_biomes(void *context, void *chunk, int32_t section_y,
                                const uint32_t *biomes) {
    if (begin(context, chunk, section_y, AT_WRITE_BIOMES))
        return WICK_SYSTEM;
    memcpy(biomes_of(context, chunk, section_y), biomes, WICK_SECTION_BIOMES * sizeof *biomes);
    return WICK_OK;
}

static wick_status list_payloads(void *context, void *chunk, int32_t section_y,
                                 wick_payload_fn take, void *taker) {
    const model *blocks = context;
    const bool fails = begin(blocks, chunk, section_y, AT_LIST_PAYLOADS);
    wick_status status = WICK_OK;
    for (uint32_t row = WICK_SECTION_CELLS; row > 0; row -= 16) {
        const uint8_t *numbers = blocks->payloads + cell_index(blocks, chunk, section_y, row - 16);
        uint8_t bytes[MAX_PAYLOAD_BYTES];
        for (uint32_t x = 0; x < 16 && status == WICK_OK; x++)
            if (numbers[x])
                status = take(taker, row - 16 + x, bytes, payload_bytes(numbers[x], bytes));
    }
    return fails ? WICK_SYSTEM : status;
}

static wick_status write_payload(void *context, void *chunk, int32_t section_y, uint32_t cell,
                                 const void *bytes, uint32_t length) {
    model *blocks = context;
    if (begin(blocks, chunk, section_y, AT_WRITE_PAYLOAD))
        return WICK_SYSTEM;
    blocks->payloads[cell_index(blocks, chunk, section_y, cell)] = payload_number(bytes, length);
    return WICK_OK;
}

wick_supplier model_supplier(model *blocks) {
    blocks->views_last |= blocks->views == VIEWS_OF_ANY_FORM && blocks->view_seed / 2 % 2 == 0;
    return *SIZED(wick_supplier, blocks->views_last ? WICK_SUPPLIER_LASTING_VIEWS : 0, blocks,
                  acquire, release, .view_blocks = view_blocks);
}

wick_supplier world_supplier(test_world *w, bool lends_light, bool writable) {
    wick_supplier supplier = model_supplier(&w->blocks);
    supplier.view_light = lends_light ? view_light : NULL;
    if (writable) {
        supplier.write_section = write_section;
        supplier.write_cells = write_cells;
        supplier.read_biomes = read_biomes;
        supplier.write_biomes = write_biomes;
        supplier.list_payloads = list_payloads;
        supplier.write_payload = write_payload;
    }
    return supplier;
}
