// Clone groups, and moving their chunk parts between decoded and cold.

#include "store/clone_group.h"

#include "base/sized.h"
#include "store/serialise.h"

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

static wick_status settle_options(clone_group *group, wick_error *error) {
    wick_store_options *ours = &group->options;
    TRY(dimension_init(&group->extent, ours->min_y, ours->height, ours->flags & ~WICK_WORLD_BOUNDED,
                       error));
    TRY(heightmap_kinds_check(ours->heightmaps, error));
    TRY(codec_read(&group->codec, &ours->codec, error));
    if (!(ours->flags & WICK_WORLD_BOUNDED)) {
        ours->min_chunk_x = ours->min_chunk_z = -WICK_MAX_CHUNK_COORDINATE;
        ours->max_chunk_x = ours->max_chunk_z = WICK_MAX_CHUNK_COORDINATE;
    }
    TRY(chunk_bounds_check(ours->min_chunk_x, ours->min_chunk_z, ours->max_chunk_x,
                           ours->max_chunk_z, error));
    if (ours->decoded_bytes == 0)
        ours->decoded_bytes = DEFAULT_DECODED_BYTES;
    group->schema.section_count = group->extent.section_count;
    group->schema.air = ours->air;
    group->schema.biome = ours->biome;
    for (part_kind which = 0; which < PARTS; which++) {
        group->blank[which].which = which;
        if (!decoded_make(&group->schema, &group->blank[which], NULL))
            return fail_memory(error);
    }
    return WICK_OK;
}

wick_status group_create(wick_engine *engine, const wick_store_options *options, clone_group **out,
                         wick_error *error) {
    clone_group *group = mem_alloc(&engine->services, sizeof *group);
    if (!group)
        return fail_memory(error);
    *group = (clone_group){
        .engine = engine,
        .options = *options,
        .schema.interned = {.services = &engine->services, .hash = engine->kernels.store->hash}};
    // Recursive, so that a callback which calls the module is refused rather than left waiting.
    mutex_init_recursive(&group->lock);
    list_init(&group->stores);
    list_init(&group->idle);
    const wick_status status = settle_options(group, error);
    if (status != WICK_OK) {
        group_destroy(group);
        return status;
    }
    store_shared *all = store_shared_of(engine);
    mutex_lock(&all->lock);
    group->serial = ++all->last_serial;
    list_append(&all->groups, &group->link);
    mutex_unlock(&all->lock);
    *out = group;
    return WICK_OK;
}

void group_destroy(clone_group *group) {
    store_shared *all = store_shared_of(group->engine);
    mutex_lock(&all->lock);
    list_remove(&group->link);
    mutex_unlock(&all->lock);
    for (part_kind which = 0; which < PARTS; which++)
        decoded_free(&group->schema, &group->blank[which]);
    map_free(&group->schema.interned.by_hash, &group->engine->services);
    mutex_destroy(&group->lock);
    mem_free(&group->engine->services, group, sizeof *group);
}

static wick_status make_frame(const coder *with, uint32_t level, cold_frame **out,
                              wick_error *error) {
    const name_table *names = &with->names;
    cold_frame head = {.level = (uint8_t)level,
                       .repeats = (uint8_t)level,
                       .plain_length = (uint32_t)with->plain.length,
                       .length = (uint32_t)with->encoded.length};
    for (uint32_t kind = 0; kind < NAME_KINDS; kind++)
        head.id_counts[kind] = (uint32_t)names->kinds[kind].count;
    cold_frame *made = *out = frame_make(with->services, &head);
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
static void write_part(const clone_group *group, const chunk_part *from, uint32_t level,
                       const wick_chunk_light *computed, section_scratch *space, coder *with) {
    stream_writer out = streams_begin(with, group->engine->kernels.store,
                                      level == WICK_PACK_SMALL ? ARRAYS_WHOLE : ARRAYS_PREDICTED);
    if (from->which == CONTENT)
        plain_write_content(&group->schema, from->content, &with->names, space, &out);
    else
        plain_write_light(&group->schema, from->light, computed, &out);
}

wick_status part_encode(clone_group *group, const chunk_part *from, uint32_t level,
                        const wick_chunk_light *computed, cold_frame **out, wick_error *error) {
    coder_pool *coders = &store_shared_of(group->engine)->coders;
    coder *with = coder_borrow(coders);
    section_scratch *space = with ? section_scratch_borrow(group->engine) : NULL;
    if (space)
        write_part(group, from, level, computed, space, with);
    wick_status status =
        space ? coder_compress(with, group->options.codec, level, error) : fail_memory(error);
    if (status == WICK_OK)
        status = make_frame(with, level, out, error);
    section_scratch_return(group->engine, space);
    coder_return(coders, with);
    return status;
}

static wick_status read_frame(clone_group *group, chunk_part *into,
                              const wick_chunk_light *computed, coder *with, section_scratch *space,
                              wick_error *error) {
    cold_frame *cold = into->cold;
    if (cold->plain_length == 0)
        return WICK_OK;
    reader plain;
    TRY(coder_decompress(with, group->options.codec, cold->level, frame_bytes(cold), cold->length,
                         cold->plain_length, &plain, error));
    stream_reader in = streams_open(plain, group->engine->kernels.store);
    return into->which == CONTENT
               ? plain_read_content(&group->schema, into->content, cold, space, &in, error)
               : plain_read_light(&group->schema, into->light, computed, &in, error);
}

static wick_status decode(clone_group *group, chunk_part *into, const wick_chunk_light *computed,
                          wick_error *error) {
    coder_pool *coders = &store_shared_of(group->engine)->coders;
    coder *with = coder_borrow(coders);
    section_scratch *space = with ? section_scratch_borrow(group->engine) : NULL;
    const wick_status status = space && decoded_make(&group->schema, into, NULL)
                                   ? read_frame(group, into, computed, with, space, error)
                                   : fail_memory(error);
    if (status != WICK_OK)
        decoded_free(&group->schema, into);
    group->decodes += status == WICK_OK;
    section_scratch_return(group->engine, space);
    coder_return(coders, with);
    return status;
}

static void lru_remove(clone_group *group, chunk_part *busy) {
    group->idle_bytes -= list_linked(&busy->idle) ? busy->weight : 0;
    list_remove(&busy->idle);
}

static void lru_add(clone_group *group, chunk_part *used) {
    if (used->pins > 0 || !used->decoded)
        return;
    list_append(&group->idle, &used->idle);
    group->idle_bytes += used->weight;
}

static void remeasure(clone_group *group, chunk_part *resized) {
    lru_remove(group, resized);
    group->part_bytes -= resized->own_bytes;
    decoded_measure(&group->schema, resized);
    group->part_bytes += resized->own_bytes;
    lru_add(group, resized);
}

void part_set_frame(clone_group *group, chunk_part *encoded, cold_frame *cold) {
    group->cold_bytes += frame_size(cold) - frame_size(encoded->cold);
    frame_drop(&group->engine->services, encoded->cold);
    encoded->cold = cold;
}

chunk_part *part_copy(clone_group *group, const chunk_part *from) {
    chunk_part *made = mem_alloc(&group->engine->services, sizeof *made);
    if (made)
        *made = (chunk_part){.owners = 1, .which = from->which, .written = from->written};
    if (!made || !decoded_make(&group->schema, made, from)) {
        mem_free(&group->engine->services, made, sizeof *made);
        return NULL;
    }
    part_set_frame(group, made, ref_retain(from->cold));
    remeasure(group, made);
    return made;
}

chunk_part *part_of_frame(clone_group *group, part_kind which, cold_frame *cold) {
    chunk_part *made = cold ? mem_alloc(&group->engine->services, sizeof *made) : NULL;
    if (!made) {
        frame_drop(&group->engine->services, cold);
        return NULL;
    }
    *made = (chunk_part){.owners = 1, .which = which, .written = true};
    part_set_frame(group, made, cold);
    return made;
}

static void forget_decoded(clone_group *group, chunk_part *evicted) {
    decoded_free(&group->schema, evicted);
    remeasure(group, evicted);
}

void part_release(clone_group *group, chunk_part *held) {
    if (!held || --held->owners > 0)
        return;
    forget_decoded(group, held);
    part_set_frame(group, held, NULL);
    mem_free(&group->engine->services, held, sizeof *held);
}

wick_status part_decode(clone_group *group, chunk_part *used, wick_error *error) {
    if (!used->decoded) {
        TRY(decode(group, used, NULL, error));
        remeasure(group, used);
    } else if (used->pins == 0 && group->idle.previous != &used->idle) {
        lru_remove(group, used);
        lru_add(group, used);
    }
    return WICK_OK;
}

wick_status part_decode_computed(clone_group *group, chunk_part *used,
                                 const wick_chunk_light *computed, wick_error *error) {
    TRY(decode(group, used, computed, error));
    part_changed(group, used, true);
    return WICK_OK;
}

void part_pin(clone_group *group, chunk_part *pinned) {
    if (pinned && pinned->pins++ == 0)
        lru_remove(group, pinned);
}

void part_unpin(clone_group *group, chunk_part *pinned) {
    if (pinned && --pinned->pins == 0)
        lru_add(group, pinned);
}

void part_changed(clone_group *group, chunk_part *changed, bool resized) {
    changed->written = true;
    if (changed->cold)
        part_set_frame(group, changed, NULL);
    if (resized)
        remeasure(group, changed);
}

void part_exchanged(clone_group *group, chunk_part *changed, const interned_section *before,
                    const interned_section *after) {
    part_changed(group, changed, false);
    if (!before == !after)
        return;
    lru_remove(group, changed);
    changed->weight += interned_bytes(after) - interned_bytes(before);
    lru_add(group, changed);
}

static wick_status evict(clone_group *group, chunk_part *unused, wick_error *error) {
    if (!unused->cold) {
        cold_frame *cold;
        TRY(part_encode(group, unused, WICK_PACK_DEFAULT, NULL, &cold, error));
        group->encodes++;
        part_set_frame(group, unused, cold);
    }
    forget_decoded(group, unused);
    return WICK_OK;
}

static chunk_part *lru_oldest(const clone_group *group) {
    return CONTAINER_OF(group->idle.next, chunk_part, idle);
}

wick_status group_compact(clone_group *group, wick_error *error) {
    while (!list_empty(&group->idle))
        TRY(evict(group, lru_oldest(group), error));
    return WICK_OK;
}

// Evicts all but the two most recent parts, which may be one chunk's. One that cannot be encoded
// goes to the back, so that it does not block the rest for ever.
static void trim(clone_group *group) {
    const uint64_t most = group->options.decoded_bytes;
    while (group->idle_bytes > (most == WICK_NO_CACHE ? 0 : most) &&
           group->idle.next->next != group->idle.previous &&
           group->idle.next != group->idle.previous) {
        chunk_part *oldest = lru_oldest(group);
        if (evict(group, oldest, NULL) != WICK_OK) {
            part_decode(group, oldest, NULL);
            return;
        }
    }
}

void group_lock(clone_group *group) {
    mutex_lock(&group->lock);
    group->lock_depth++;
}

wick_status group_unlock(clone_group *group, wick_status status) {
    if (group->lock_depth == 1)
        trim(group);
    group->lock_depth--;
    mutex_unlock(&group->lock);
    return status;
}
