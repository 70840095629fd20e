// Exports the calls of loader.h, on a loader whose size the caller need not know.

#include <stddef.h>

#include <wick/linked_loader.h>
#include <wick/loader.h>

struct wick_linked_loader {
    wick_loader inner;
};

struct wick_linked_standby {
    wick_standby inner;
};

static wick_status refuse_null(wick_error *error) {
    return wick_loader_fail(error, WICK_INVALID, "loader", "a loader or a standby is NULL");
}

static wick_status lack_memory(wick_error *error) {
    return wick_loader_fail(error, WICK_NO_MEMORY, "loader", "no memory");
}

static wick_status open_source(wick_loader_source source, const wick_engine_options *options,
                               wick_linked_loader **loader, wick_error *error) {
    if (!loader)
        return refuse_null(error);
    if (!(*loader = malloc(sizeof **loader)))
        return lack_memory(error);
    const wick_status status = wick_loader_open(&(*loader)->inner, source, options, error);
    if (status != WICK_OK) {
        free(*loader);
        *loader = NULL;
    }
    return status;
}

static wick_status prepare_source(const wick_linked_loader *loader, wick_loader_source source,
                                  wick_linked_standby **standby, wick_error *error) {
    if (standby)
        *standby = NULL;
    if (!loader || !standby)
        return refuse_null(error);
    if (!(*standby = malloc(sizeof **standby)))
        return lack_memory(error);
    const wick_status status =
        wick_loader_prepare(&loader->inner, source, &(*standby)->inner, error);
    if (status != WICK_OK) {
        free(*standby);
        *standby = NULL;
    }
    return status;
}

wick_status wick_linked_open(const char *path, const wick_engine_options *options,
                             wick_linked_loader **loader, wick_error *error) {
    return open_source(wick_loader_file(path), options, loader, error);
}

wick_status wick_linked_open_bytes(const void *bytes, uint64_t length,
                                   const wick_engine_options *options, wick_linked_loader **loader,
                                   wick_error *error) {
    return open_source(wick_loader_bytes(bytes, length), options, loader, error);
}

wick_status wick_linked_bind(wick_linked_loader *loader, const char *name, void *table,
                             uint32_t size, wick_error *error) {
    return loader ? wick_bind(&loader->inner, name, table, size, error) : refuse_null(error);
}

wick_engine *wick_linked_engine(const wick_linked_loader *loader) {
    return loader ? loader->inner.engine : NULL;
}

const wick_core_api *wick_linked_core(const wick_linked_loader *loader) {
    return loader ? &loader->inner.core : NULL;
}

wick_status wick_linked_swap(wick_linked_loader *loader, const char *path, wick_error *error) {
    return loader ? wick_swap(&loader->inner, path, error) : refuse_null(error);
}

wick_status wick_linked_swap_bytes(wick_linked_loader *loader, const void *bytes, uint64_t length,
                                   wick_error *error) {
    return loader ? wick_swap_bytes(&loader->inner, bytes, length, error) : refuse_null(error);
}

wick_status wick_linked_swap_prepare(const wick_linked_loader *loader, const char *path,
                                     wick_linked_standby **standby, wick_error *error) {
    return prepare_source(loader, wick_loader_file(path), standby, error);
}

wick_status wick_linked_swap_prepare_bytes(const wick_linked_loader *loader, const void *bytes,
                                           uint64_t length, wick_linked_standby **standby,
                                           wick_error *error) {
    return prepare_source(loader, wick_loader_bytes(bytes, length), standby, error);
}

wick_status wick_linked_swap_commit(wick_linked_loader *loader, wick_linked_standby *standby,
                                    wick_error *error) {
    return loader && standby ? wick_swap_commit(&loader->inner, &standby->inner, error)
                             : refuse_null(error);
}

wick_status wick_linked_swap_retire(wick_linked_standby *standby) {
    const wick_status status = standby ? wick_swap_retire(&standby->inner) : WICK_OK;
    if (status == WICK_OK)
        free(standby);
    return status;
}

wick_status wick_linked_close(wick_linked_loader *loader) {
    const wick_status status = loader ? wick_close(&loader->inner) : WICK_OK;
    if (status == WICK_OK)
        free(loader);
    return status;
}

wick_status wick_linked_view_blocks(void *context, void *chunk, int32_t section_y,
                                    wick_view *view) {
    const wick_lent_chunk *lent = chunk;
    const int64_t index = (int64_t)section_y - lent->first_section;
    if (index < 0 || index >= lent->view_count)
        return WICK_INVALID;
    wick_view *made = (wick_view *)((char *)lent->views + (size_t)index * lent->view_stride);
    if (wick_atomic_add(&made->size, 0) == 0) {
        const int can_make = lent->size >= sizeof *lent && lent->make_view;
        const wick_status status = can_make ? lent->make_view(context, chunk, section_y) : WICK_OK;
        if (status != WICK_OK)
            return status;
    }
    const size_t size = wick_atomic_add(&made->size, 0), end = offsetof(wick_view, buffer);
    if (size <= sizeof made->size)
        return WICK_INVALID;
    const size_t start = offsetof(wick_view, bits);
    memcpy((char *)view + start, (const char *)made + start, (size < end ? size : end) - start);
    return WICK_OK;
}
