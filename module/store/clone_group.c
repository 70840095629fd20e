#include "store/family.h"

#include "base/sized.h"
#include "store/plain.h"

enum { DEFAULT_DECODED_BYTES = 64 << 20 };

wick_status codec_read(wick_codec *copy, const wick_codec **codec, wick_error *error) {
    if (!*codec)
        return WICK_OK;
    TRY(sized_read_callbacks(copy, sizeof *copy, *codec, "wick_codec", error));
    const size_t length = strnlen(copy->name, sizeof copy->name);
    if (!copy->encode || !copy->decode || length == 0 || length == sizeof copy->name)
        return fail(error, WICK_INVALID,
                    "wick_codec needs encode, decode and a name of 1 to %zu bytes",
                    sizeof copy->name - 1);
    copy->size = sizeof *copy;
    *codec = copy;
    return WICK_OK;
}

static wick_status settle_options(family *kin, wick_error *error) {
    wick_store_options *ours = &kin->options;
    TRY(dimension_init(&kin->extent, ours->min_y, ours->height, ours->flags & ~WICK_WORLD_BOUNDED,
                       error));
    TRY(heightmap_kinds_check(ours->heightmaps, error));
    TRY(codec_read(&kin->codec, &ours->codec, error));
    if (!(ours->flags & WICK_WORLD_BOUNDED)) {
        ours->min_chunk_x = ours->min_chunk_z = -WICK_MAX_CHUNK_COORDINATE;
        ours->max_chunk_x = ours->max_chunk_z = WICK_MAX_CHUNK_COORDINATE;
    }
    TRY(chunk_bounds_check(ours->min_chunk_x, ours->min_chunk_z, ours->max_chunk_x,
                           ours->max_chunk_z, error));
    if (ours->decoded_bytes == 0)
        ours->decoded_bytes = DEFAULT_DECODED_BYTES;
    kin->form.section_count = kin->extent.section_count;
    kin->form.air = ours->air;
    kin->form.biome = ours->biome;
    for (part holds = 0; holds < PARTS; holds++) {
        kin->blank[holds].holds = holds;
        if (!decoded_make(&kin->form, &kin->blank[holds], NULL))
            return fail_memory(error);
    }
    return WICK_OK;
}

wick_status family_create(wick_engine *engine, const wick_store_options *options, family **out,
                          wick_error *error) {
    family *kin = mem_alloc(&engine->services, sizeof *kin);
    if (!kin)
        return fail_memory(error);
    *kin = (family){
        .engine = engine,
        .options = *options,
        .form.pieces = {.services = &engine->services, .hash = engine->kernels.store->hash}};
    // Recursive, so that a callback which calls the module is refused rather than left waiting.
    mutex_init_recursive(&kin->lock);
    list_init(&kin->stores);
    list_init(&kin->idle);
    const wick_status status = settle_options(kin, error);
    if (status != WICK_OK) {
        family_destroy(kin);
        return status;
    }
    depot *all = depot_of(engine);
    mutex_lock(&all->lock);
    list_append(&all->families, &kin->link);
    mutex_unlock(&all->lock);
    *out = kin;
    return WICK_OK;
}

void family_destroy(family *kin) {
    depot *all = depot_of(kin->engine);
    mutex_lock(&all->lock);
    list_remove(&kin->link);
    mutex_unlock(&all->lock);
    for (part holds = 0; holds < PARTS; holds++)
        decoded_free(&kin->form, &kin->blank[holds]);
    map_free(&kin->form.pieces.by_hash, &kin->engine->services);
    mutex_destroy(&kin->lock);
    mem_free(&kin->engine->services, kin, sizeof *kin);
}

static wick_status make_frame(const coder *with, uint32_t level, frame **out, wick_error *error) {
    const name_table *names = &with->names;
    frame head = {.level = (uint8_t)level,
                  .repeats = (uint8_t)level,
                  .plain_length = (uint32_t)with->plain.length,
                  .length = (uint32_t)with->encoded.length};
    for (uint32_t kind = 0; kind < NAME_KINDS; kind++)
        head.id_counts[kind] = (uint32_t)names->kinds[kind].count;
    frame *made = *out = frame_make(with->services, &head);
    if (!made)
        return fail_memory(error);
    for (uint32_t kind = 0; kind < NAME_KINDS; kind++)
        for (size_t i = 0; i < names->kinds[kind].count; i++)
            frame_ids(made, kind)[i] = names->kinds[kind].ids[i];
    if (made->length)
        memcpy(frame_bytes(made), with->encoded.bytes, made->length);
    return WICK_OK;
}

// At its high level zstd finds more in whole arrays.
static void write_leaf(const family *kin, const leaf *from, uint32_t level,
                       const wick_chunk_light *computed, workspace *space, coder *with) {
    stream_writer out = streams_begin(with, kin->engine->kernels.store,
                                      level == WICK_PACK_SMALL ? ARRAYS_WHOLE : ARRAYS_SIFTED);
    if (from->holds == CONTENT)
        plain_write_content(&kin->form, from->content, &with->names, space, &out);
    else
        plain_write_light(&kin->form, from->light, computed, &out);
}

wick_status leaf_encode(family *kin, const leaf *from, uint32_t level,
                        const wick_chunk_light *computed, frame **out, wick_error *error) {
    coder_pool *coders = &depot_of(kin->engine)->coders;
    coder *with = coder_borrow(coders);
    workspace *space = with ? workspace_borrow(kin->engine) : NULL;
    if (space)
        write_leaf(kin, from, level, computed, space, with);
    wick_status status =
        space ? coder_compress(with, kin->options.codec, level, error) : fail_memory(error);
    if (status == WICK_OK)
        status = make_frame(with, level, out, error);
    workspace_return(kin->engine, space);
    coder_return(coders, with);
    return status;
}

static wick_status read_frame(family *kin, leaf *into, const wick_chunk_light *computed,
                              coder *with, workspace *space, wick_error *error) {
    frame *cold = into->cold;
    if (cold->plain_length == 0)
        return WICK_OK;
    reader plain;
    TRY(coder_decompress(with, kin->options.codec, cold->level, frame_bytes(cold), cold->length,
                         cold->plain_length, &plain, error));
    stream_reader in = streams_open(plain, kin->engine->kernels.store);
    return into->holds == CONTENT
               ? plain_read_content(&kin->form, into->content, cold, space, &in, error)
               : plain_read_light(&kin->form, into->light, computed, &in, error);
}

static wick_status decode(family *kin, leaf *into, const wick_chunk_light *computed,
                          wick_error *error) {
    coder_pool *coders = &depot_of(kin->engine)->coders;
    coder *with = coder_borrow(coders);
    workspace *space = with ? workspace_borrow(kin->engine) : NULL;
    const wick_status status = space && decoded_make(&kin->form, into, NULL)
                                   ? read_frame(kin, into, computed, with, space, error)
                                   : fail_memory(error);
    if (status != WICK_OK)
        decoded_free(&kin->form, into);
    kin->decodes += status == WICK_OK;
    workspace_return(kin->engine, space);
    coder_return(coders, with);
    return status;
}

static void leave_idle(family *kin, leaf *busy) {
    kin->idle_bytes -= list_linked(&busy->idle) ? busy->weight : 0;
    list_remove(&busy->idle);
}

static void join_idle(family *kin, leaf *used) {
    if (used->pins > 0 || !used->decoded)
        return;
    list_append(&kin->idle, &used->idle);
    kin->idle_bytes += used->weight;
}

static void reweigh(family *kin, leaf *resized) {
    leave_idle(kin, resized);
    kin->leaf_bytes -= resized->own_bytes;
    decoded_weigh(&kin->form, resized);
    kin->leaf_bytes += resized->own_bytes;
    join_idle(kin, resized);
}

void leaf_keep_frame(family *kin, leaf *encoded, frame *cold) {
    kin->cold_bytes += frame_size(cold) - frame_size(encoded->cold);
    frame_drop(&kin->engine->services, encoded->cold);
    encoded->cold = cold;
}

wick_status leaf_ensure_frame(family *kin, leaf *encoded, wick_error *error) {
    if (encoded->cold)
        return WICK_OK;
    frame *cold;
    TRY(leaf_encode(kin, encoded, WICK_PACK_DEFAULT, NULL, &cold, error));
    kin->encodes++;
    leaf_keep_frame(kin, encoded, cold);
    return WICK_OK;
}

leaf *leaf_copy(family *kin, const leaf *from) {
    leaf *made = mem_alloc(&kin->engine->services, sizeof *made);
    if (made)
        *made = (leaf){.owners = 1, .holds = from->holds, .written = from->written};
    if (!made || !decoded_make(&kin->form, made, from)) {
        mem_free(&kin->engine->services, made, sizeof *made);
        return NULL;
    }
    leaf_keep_frame(kin, made, ref_retain(from->cold));
    reweigh(kin, made);
    return made;
}

leaf *leaf_of_frame(family *kin, part holds, frame *cold) {
    leaf *made = cold ? mem_alloc(&kin->engine->services, sizeof *made) : NULL;
    if (!made) {
        frame_drop(&kin->engine->services, cold);
        return NULL;
    }
    *made = (leaf){.owners = 1, .holds = holds, .written = true};
    leaf_keep_frame(kin, made, cold);
    return made;
}

static void forget_decoded(family *kin, leaf *cooled) {
    decoded_free(&kin->form, cooled);
    reweigh(kin, cooled);
}

void leaf_drop(family *kin, leaf *held) {
    if (!held || --held->owners > 0)
        return;
    forget_decoded(kin, held);
    leaf_keep_frame(kin, held, NULL);
    mem_free(&kin->engine->services, held, sizeof *held);
}

wick_status leaf_use(family *kin, leaf *used, wick_error *error) {
    if (!used->decoded) {
        TRY(decode(kin, used, NULL, error));
        reweigh(kin, used);
    } else if (used->pins == 0 && kin->idle.previous != &used->idle) {
        leave_idle(kin, used);
        join_idle(kin, used);
    }
    return WICK_OK;
}

wick_status leaf_use_computed(family *kin, leaf *used, const wick_chunk_light *computed,
                              wick_error *error) {
    TRY(decode(kin, used, computed, error));
    leaf_changed(kin, used, true);
    return WICK_OK;
}

void leaf_pin(family *kin, leaf *pinned) {
    if (pinned && pinned->pins++ == 0)
        leave_idle(kin, pinned);
}

void leaf_unpin(family *kin, leaf *pinned) {
    if (pinned && --pinned->pins == 0)
        join_idle(kin, pinned);
}

void leaf_changed(family *kin, leaf *changed, bool resized) {
    changed->written = true;
    if (changed->cold)
        leaf_keep_frame(kin, changed, NULL);
    if (resized)
        reweigh(kin, changed);
}

static wick_status cool(family *kin, leaf *unused, wick_error *error) {
    TRY(leaf_ensure_frame(kin, unused, error));
    forget_decoded(kin, unused);
    return WICK_OK;
}

static leaf *oldest_idle(const family *kin) {
    return CONTAINER_OF(kin->idle.next, leaf, idle);
}

wick_status family_compact(family *kin, wick_error *error) {
    while (!list_empty(&kin->idle))
        TRY(cool(kin, oldest_idle(kin), error));
    return WICK_OK;
}

// The last two leaves stay, as they may be one chunk's. One that cannot be encoded goes to the
// back, so that it does not hold up the rest for ever.
static void trim(family *kin) {
    const uint64_t most = kin->options.decoded_bytes;
    while (kin->idle_bytes > (most == WICK_NO_CACHE ? 0 : most) &&
           kin->idle.next->next != kin->idle.previous && kin->idle.next != kin->idle.previous) {
        leaf *oldest = oldest_idle(kin);
        if (cool(kin, oldest, NULL) != WICK_OK) {
            leaf_use(kin, oldest, NULL);
            return;
        }
    }
}

void family_lock(family *kin) {
    mutex_lock(&kin->lock);
    kin->lock_depth++;
}

wick_status family_leave(family *kin, wick_status status) {
    if (kin->lock_depth == 1)
        trim(kin);
    kin->lock_depth--;
    mutex_unlock(&kin->lock);
    return status;
}
