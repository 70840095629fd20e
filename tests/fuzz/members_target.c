// The input is a pack with members and no header: 2 bytes for the length of its directory, the
// directory, and the members' bytes. They are listed and read as unpack would, but not written.

#include <xxhash.h>
#include <zstd.h>

#include "fuzz/workshop.h"
#include "pack/entries.h"

enum { HEADER_BYTES = 48, MOST_MEMBERS = 64, MOST_CHUNKS = 8 };

static mc_buffer assemble(mc_span input) {
    const mc_span directory = fuzz_take(&input, fuzz_take_number(&input, 2));
    const uint64_t fields[] = {2, HEADER_BYTES + directory.size + input.size,
                               directory.size | (uint64_t)directory.size << 32,
                               XXH3_64bits(directory.bytes, directory.size)};
    mc_buffer pack = {0};
    mc_put_bytes(&pack, "WICKPACK", 8);
    mc_put_bytes(&pack, fields, sizeof fields);
    mc_put_bytes(&pack, &(uint64_t){XXH3_64bits(pack.bytes, pack.size)}, sizeof(uint64_t));
    mc_put_bytes(&pack, directory.bytes, directory.size);
    mc_put_bytes(&pack, input.bytes, input.size);
    return pack;
}

static void require_inside(const char *path) {
    const char *last = strrchr(path, '/');
    fuzz_require(path[0] == '/' && !strstr(path, "/../") && last && strcmp(last, "/..") != 0);
}

static void read_chunks(const wick_pack_member *member) {
    member_reader reader = {.stored = {member->bytes, member->length}};
    mc_buffer storage = {0};
    verbatim_chunk chunk;
    for (int i = 0; i < MOST_CHUNKS; i++)
        if (!member_read_chunk(&reader, &storage, &chunk, NULL) || !chunk.nbt.bytes)
            break;
    mc_buffer_free(&storage);
    member_reader_free(&reader);
}

static bool read_entries(const pack_file *file, mc_error *why) {
    pack_entries entries = {.pack = file};
    char location[PATH_MAX];
    const bool done =
        entries_list(&entries, why) && entries_find_location(&entries, "a", location, why);
    if (done && *location)
        require_inside(location);
    EACH_ENTRY(&entries, each) {
        if (each->role != MEMBER_FOREIGN)
            require_inside(each->path);
        if (each->role == MEMBER_CHUNKS)
            read_chunks(&each->member);
    }
    entries_free(&entries);
    return done;
}

static bool run(mc_span input, mc_error *why) {
    mc_buffer pack = assemble(input);
    wick_pack_member members[MOST_MEMBERS];
    uint32_t total;
    workshop shop;
    workshop_open(&shop);
    bool done = WORKS(&shop, stores.list_members, pack.bytes, pack.size, members, MOST_MEMBERS,
                      sizeof *members, &total) ||
                mc_fail(why, "%s", shop.error.message);
    if (done) {
        wick_handle store;
        (void)WORKS(&shop, stores.unpack, pack.bytes, pack.size, NULL, &store);
        done =
            read_entries(&(pack_file){.path = "",
                                      .members = members,
                                      .member_count = total < MOST_MEMBERS ? total : MOST_MEMBERS},
                         why);
    }
    workshop_close(&shop);
    mc_buffer_free(&pack);
    return done;
}

static void make_seeds(fuzz_sink *sink) {
    static const char location[] = "_nether/DIM-1/region",
                      chunk[] = "\0\0\0\1\0\0\0\2\0\0\0\4\n\0\0";
    uint8_t frame[64];
    const size_t size = ZSTD_compress(frame, sizeof frame, chunk, sizeof chunk, 1);
    const wick_pack_member members[] = {
        {.name = "a", .bytes = ""},
        {.name = "location:a",
         .bytes = location,
         .length = strlen(location),
         .kind = WICK_MEMBER_DATA},
        {.name = "chunks:_nether/DIM-1/region/r.0.0.mca",
         .bytes = frame,
         .length = size,
         .kind = WICK_MEMBER_DATA},
        {.name = "file:/data/a.dat", .bytes = frame, .length = size, .kind = WICK_MEMBER_DATA}};
    mc_buffer directory = {0}, seed = {0};
    for (size_t i = 0; i < sizeof members / sizeof *members; i++) {
        mc_put_bytes(&directory, &members[i].kind, sizeof(uint32_t));
        mc_put_bytes(&directory, (const uint64_t[]){members[i].length, 0}, 2 * sizeof(uint64_t));
        mc_put_bytes(&directory, members[i].name, strlen(members[i].name) + 1);
    }
    mc_put_number(&seed, directory.size, 2);
    mc_put_bytes(&seed, directory.bytes, directory.size);
    for (size_t i = 0; i < sizeof members / sizeof *members; i++)
        mc_put_bytes(&seed, members[i].bytes, members[i].length);
    mc_buffer_free(&directory);
    fuzz_give(sink, seed);
}

const fuzz_target members_target = {"members", make_seeds, run};
