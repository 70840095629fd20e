#include "store/streams.h"

_Static_assert((int)SIEVE_SLACK <= (int)PLAIN_SLACK, "mending stays within the coder's memory");

stream_writer streams_begin(coder *with, const store_kernels *kernels, array_form form) {
    write_u8(&with->plain, (uint8_t)form);
    write_span(&with->plain, 2 * sizeof(uint32_t));
    return (stream_writer){with, &with->plain, form == ARRAYS_SIFTED ? kernels : NULL};
}

void streams_write_array(stream_writer *out, const void *array, array_kind kind) {
    if (out->sieve)
        out->sieve->sift(array, kind, &out->with->masks, &out->with->kept);
    else
        write_bytes(&out->with->kept, array, array_bytes(kind));
}

void streams_end(stream_writer *out) {
    const writer *masks = &out->with->masks, *kept = &out->with->kept;
    const uint32_t lengths[] = {(uint32_t)masks->length, (uint32_t)kept->length};
    out->body->failed |= masks->failed || kept->failed;
    write_bytes(out->body, masks->bytes, masks->length);
    write_bytes(out->body, kept->bytes, kept->length);
    if (!out->body->failed)
        memcpy(out->body->bytes + 1, lengths, sizeof lengths);
}

static reader split_off_end(reader *whole, uint32_t length) {
    if (!read_expect(whole, length <= whole->left))
        return *whole;
    whole->left -= length;
    return (reader){.next = whole->next + whole->left, .left = length};
}

stream_reader streams_open(reader plain, const store_kernels *kernels) {
    const uint8_t form = read_u8(&plain);
    const uint32_t mask_bytes = read_u32(&plain), kept_bytes = read_u32(&plain);
    read_expect(&plain, form <= ARRAYS_SIFTED);
    stream_reader in = {.sieve = form == ARRAYS_SIFTED ? kernels : NULL};
    in.kept = split_off_end(&plain, kept_bytes);
    in.masks = split_off_end(&plain, mask_bytes);
    in.body = plain;
    return in;
}

const uint8_t *streams_read_array(stream_reader *in, void *room, array_kind kind) {
    const uint8_t *array = room;
    if (!in->sieve)
        array = read_span(&in->kept, array_bytes(kind));
    else if (!in->sieve->mend(room, kind, &in->masks, &in->kept))
        array = NULL;
    return read_expect(&in->body, array != NULL) ? array : NULL;
}

wick_status streams_close(stream_reader *in, const char *what, wick_error *error) {
    read_expect(&in->body, in->masks.left == 0 && in->kept.left == 0);
    return reader_status(&in->body, what, error);
}
