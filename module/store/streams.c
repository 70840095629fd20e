// Joining and splitting the three streams.

#include "store/streams.h"

_Static_assert((int)PREDICTOR_SLACK <= (int)PLAIN_SLACK,
               "reconstruct stays within the coder's memory");

stream_writer streams_begin(coder *with, const store_kernels *kernels, array_form form) {
    write_u8(&with->plain, (uint8_t)form);
    write_span(&with->plain, 2 * sizeof(uint32_t));
    return (stream_writer){with, &with->plain, form == ARRAYS_PREDICTED ? kernels : NULL};
}

void streams_write_array(stream_writer *out, const void *array, array_kind kind) {
    if (out->predictor)
        out->predictor->predict(array, kind, &out->with->masks, &out->with->literals);
    else
        write_bytes(&out->with->literals, array, array_bytes(kind));
}

void streams_end(stream_writer *out) {
    const writer *masks = &out->with->masks, *literals = &out->with->literals;
    const uint32_t lengths[] = {(uint32_t)masks->length, (uint32_t)literals->length};
    out->body->failed |= masks->failed || literals->failed;
    write_bytes(out->body, masks->bytes, masks->length);
    write_bytes(out->body, literals->bytes, literals->length);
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
    const uint32_t mask_bytes = read_u32(&plain), literal_bytes = read_u32(&plain);
    read_expect(&plain, form <= ARRAYS_PREDICTED);
    stream_reader in = {.predictor = form == ARRAYS_PREDICTED ? kernels : NULL};
    in.literals = split_off_end(&plain, literal_bytes);
    in.masks = split_off_end(&plain, mask_bytes);
    in.body = plain;
    return in;
}

const uint8_t *streams_read_array(stream_reader *in, void *room, array_kind kind) {
    const uint8_t *array = room;
    if (!in->predictor)
        array = read_span(&in->literals, array_bytes(kind));
    else if (!in->predictor->reconstruct(room, kind, &in->masks, &in->literals))
        array = NULL;
    return read_expect(&in->body, array != NULL) ? array : NULL;
}

wick_status streams_close(stream_reader *in, const char *what, wick_error *error) {
    read_expect(&in->body, in->masks.left == 0 && in->literals.left == 0);
    return reader_status(&in->body, what, error);
}
