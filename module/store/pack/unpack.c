// Unpacking checks each record and copies its frames, which are a cold chunk as they stand.

#include "store/pack/unpack.h"

#include "store/calls.h"
#include "store/pack/members.h"

static wick_status read_options(unpacker *job, const wick_unpack_options *theirs,
                                wick_error *error) {
    wick_unpack_options *ours = &job->options;
    if (theirs)
        TRY(sized_read(ours, sizeof *ours, theirs, "wick_unpack_options", error));
    if (ours->flags & ~(WICK_UNPACK_AREA | WICK_UNPACK_DECODE))
        return fail(error, WICK_UNSUPPORTED, "this module does not know the unpack flags 0x%x",
                    ours->flags);
    if (!(ours->flags & WICK_UNPACK_AREA)) {
        ours->min_chunk_x = ours->min_chunk_z = -WICK_MAX_CHUNK_COORDINATE;
        ours->max_chunk_x = ours->max_chunk_z = WICK_MAX_CHUNK_COORDINATE;
    }
    TRY(chunk_bounds_check(ours->min_chunk_x, ours->min_chunk_z, ours->max_chunk_x,
                           ours->max_chunk_z, error));
    return codec_read(&job->codec, &ours->codec, error);
}

static wick_status check_codec(const unpacker *job, wick_error *error) {
    if (!job->pack.codec[0] || strcmp(job->pack.codec, job->codec.name) == 0)
        return WICK_OK;
    return fail(error, WICK_UNSUPPORTED, "the pack needs the host's codec %s",
                name_printable(job->pack.codec, strlen(job->pack.codec)).text);
}

wick_status unpack_part(const unpacker *job, store *into, const entry *at, part_kind which,
                        chunk_part **out, wick_error *error) {
    page *own = pages_unshare(into->group, &into->pages, at->x, at->z);
    if (!own)
        return fail_memory(error);
    cold_frame *cold;
    TRY(record_read(&job->pack, job->options.codec, at, which, &cold, error));
    *out = part_of_frame(into->group, which, cold);
    if (!*out)
        return fail_memory(error);
    store_place(into, own, at->x, at->z, which, *out);
    return WICK_OK;
}

// Says whether the registry describes any of the frame's states otherwise than the pack.
static bool give_host_ids(const pack_names *names, cold_frame *cold) {
    bool differs = false;
    for (uint32_t kind = 0; kind < NAME_KINDS; kind++) {
        uint32_t *ids = frame_ids(cold, kind);
        for (uint32_t i = 0; i < cold->id_counts[kind]; i++) {
            differs |= names->kinds[kind][ids[i]].differs;
            ids[i] = names->kinds[kind][ids[i]].id;
        }
    }
    return differs;
}

// Lists the chunk in `changed` if its neighbours' light was computed from other blocks than the new
// store has.
static wick_status place_chunk(const unpacker *job, const entry *at, chunk_list *changed,
                               wick_error *error) {
    store *s = job->made;
    const bool wanted = unpack_wants(job, at, 0);
    bool differs = !wanted && at->flags & WICK_STORED_CONTENT;
    const part_kind end = job->pack.level == WICK_PACK_SMALL ? LIGHT : PARTS;
    for (part_kind which = 0; wanted && which < end; which++) {
        if (!(at->flags >> which & 1))
            continue;
        chunk_part *placed;
        TRY(unpack_part(job, s, at, which, &placed, error));
        differs |= give_host_ids(&job->pack.names, placed->cold);
        if (job->options.flags & WICK_UNPACK_DECODE)
            TRY(blame_chunk(part_decode(s->group, placed, error), at->x, at->z, error));
    }
    const bool trusted = wanted && at->flags & WICK_STORED_TRUSTED &&
                         !job->pack.names.kinds[WICK_NAME_STATE][0].differs;
    if (!pages_set_trust(s->group, &s->pages, at->x, at->z, trusted) ||
        (differs && !chunk_list_add(changed, &s->group->engine->services,
                                    (wick_stored_chunk){at->x, at->z, at->flags})))
        return fail_memory(error);
    return WICK_OK;
}

static wick_status place_chunks(const unpacker *job, wick_error *error) {
    clone_group *group = job->made->group;
    chunk_list changed = {0};
    wick_status status = WICK_OK;
    for (uint32_t i = 0; i < job->pack.count && status == WICK_OK; i++) {
        if (!unpack_wants(job, &job->pack.entries[i], 1))
            continue;
        group_lock(group);
        status = group_unlock(group, place_chunk(job, &job->pack.entries[i], &changed, error));
    }
    for (size_t i = 0; i < changed.count; i++)
        pages_distrust(&job->made->pages, changed.items[i].x, changed.items[i].z);
    chunk_list_free(&changed, &group->engine->services);
    return status;
}

static wick_status make_store(unpacker *job, wick_error *error) {
    directory *pack = &job->pack;
    wick_engine *engine = pack->engine;
    TRY(check_codec(job, error));
    if (!pack->codec[0])
        job->options.codec = NULL;
    for (uint32_t i = 0; i < pack->count; i++)
        if (unpack_wants(job, &pack->entries[i], pack->level == WICK_PACK_SMALL))
            TRY(entry_check(&pack->entries[i], error));
    TRY(pack_names_resolve(&pack->names, engine->registry, &store_shared_of(engine)->unknown,
                           &job->options, error));
    wick_store_options options = pack->options;
    options.air = pack->names.kinds[WICK_NAME_STATE][0].id;
    options.biome = pack->names.kinds[WICK_NAME_BIOME][0].id;
    options.decoded_bytes = job->options.decoded_bytes;
    options.codec = job->options.codec;
    options.heightmaps = job->options.heightmaps;
    TRY(store_create(engine, &options, &job->made, error));
    job->made->data = ref_retain(pack->data);
    TRY(place_chunks(job, error));
    return pack->level == WICK_PACK_SMALL ? unpack_computed_light(job, error) : WICK_OK;
}

wick_status store_unpack(wick_engine *engine, const void *bytes, uint64_t length,
                         const wick_unpack_options *options, wick_handle *handle,
                         wick_error *error) {
    TRY(registry_check(engine, error));
    if (!handle)
        return fail(error, WICK_INVALID, "unpack needs somewhere to put the handle");
    unpacker job = {0};
    TRY(read_options(&job, options, error));
    member_list members;
    wick_pack_member chosen;
    TRY(members_open(&members, bytes, length, error));
    TRY(members_find_dimension(members, job.options.dimension, &chosen, error));
    wick_status status = directory_open(&job.pack, engine, chosen.bytes, chosen.length, error);
    if (status == WICK_OK)
        status = make_store(&job, error);
    directory_close(&job.pack);
    return store_publish(job.made, status, handle, error);
}

static wick_status describe(const directory *pack, uint32_t version, wick_pack_info *theirs,
                            wick_error *error) {
    wick_pack_info info = {.version = version,
                           .level = pack->level,
                           .states = pack->names.counts[WICK_NAME_STATE],
                           .biomes = pack->names.counts[WICK_NAME_BIOME],
                           .chunks = pack->count,
                           .flags = pack->options.flags,
                           .min_y = pack->options.min_y,
                           .height = pack->options.height,
                           .min_chunk_x = pack->options.min_chunk_x,
                           .min_chunk_z = pack->options.min_chunk_z,
                           .max_chunk_x = pack->options.max_chunk_x,
                           .max_chunk_z = pack->options.max_chunk_z};
    memcpy(info.codec, pack->codec, sizeof info.codec);
    for (uint32_t i = 0; i < pack->count; i++) {
        TRY(entry_check(&pack->entries[i], error));
        info.trusted_chunks += (pack->entries[i].flags & WICK_STORED_TRUSTED) != 0;
    }
    return sized_write(theirs, &info, sizeof info, "wick_pack_info", error);
}

wick_status store_pack_info(wick_engine *engine, const void *bytes, uint64_t length,
                            wick_pack_info *info, wick_error *error) {
    TRY(engine_check(engine, error));
    member_list members;
    wick_pack_member first;
    TRY(members_open(&members, bytes, length, error));
    TRY(members_check(members, error));
    TRY(members_find_dimension(members, NULL, &first, error));
    directory pack;
    wick_status status = directory_open(&pack, engine, first.bytes, first.length, error);
    if (status == WICK_OK)
        status = describe(&pack, members.version, info, error);
    directory_close(&pack);
    return status;
}
