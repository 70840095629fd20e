// The NBT reader, on sound documents and on those that lie.

#include "bench/checks.h"

#include "anvil/saved_files.h"
#include "support/check.h"

static buffer every_type(void) {
    buffer out = {0};
    nbt_put_tag(&out, NBT_COMPOUND, "root");
    nbt_put_integer(&out, NBT_BYTE, "byte", -128);
    nbt_put_integer(&out, NBT_SHORT, "short", -300);
    nbt_put_tag(&out, NBT_FLOAT, "float");
    nbt_put_number(&out, 0, 4);
    nbt_put_list(&out, "doubles", NBT_DOUBLE, 2);
    buffer_append(&out, "0123456789abcdef", 16);
    nbt_put_list(&out, "nothing", NBT_END, 0);
    nbt_put_array(&out, NBT_BYTE_ARRAY, "bytes", 3);
    buffer_append(&out, "abc", 3);
    nbt_put_array(&out, NBT_INT_ARRAY, "ints", 2);
    nbt_put_number(&out, 7, 8);
    nbt_put_array(&out, NBT_LONG_ARRAY, "longs", 1);
    nbt_put_number(&out, 7, 8);
    nbt_put_list(&out, "names", NBT_STRING, 2);
    nbt_put_text(&out, "", strlen(""));
    nbt_put_text(&out, "second", strlen("second"));
    nbt_put_tag(&out, NBT_COMPOUND, "inner");
    nbt_put_string(&out, "text", "hello");
    nbt_put_integer(&out, NBT_LONG, "long", INT64_MIN);
    nbt_put_end(&out);
    nbt_put_integer(&out, NBT_INT, "int", INT32_MAX);
    nbt_put_end(&out);
    return out;
}

static void assert_integer(nbt_value value, int64_t expected) {
    int64_t number = 0;
    assert_true(nbt_integer(value, &number));
    assert_int_equal(number, expected);
}

// Frees the document.
static void assert_malformed(buffer *document, const char *cause) {
    nbt_value root;
    problem why;
    assert_false(nbt_parse(nbt_written(document), &root, &why));
    assert_mentions(why.message, cause);
    assert_int_equal(root.type, NBT_END);
    buffer_free(document);
}

static void values_are_found_past_every_type(void **state) {
    (void)state;
    buffer document = every_type();
    nbt_value root;
    problem why;
    assert_done(nbt_parse(nbt_written(&document), &root, &why), &why);
    assert_integer(nbt_find(root, "byte"), -128);
    assert_integer(nbt_find(root, "short"), -300);
    assert_integer(nbt_find(root, "int"), INT32_MAX);
    nbt_value inner = nbt_find(root, "inner");
    assert_integer(nbt_find(inner, "long"), INT64_MIN);
    assert_true(nbt_span_is(nbt_contents(nbt_find(inner, "text"), NBT_STRING), "hello"));
    assert_int_equal(nbt_contents(nbt_find(root, "ints"), NBT_INT_ARRAY).size, 8);
    assert_null(nbt_contents(nbt_find(root, "ints"), NBT_LONG_ARRAY).bytes);
    assert_false(nbt_integer(nbt_find(root, "float"), &(int64_t){0}));
    assert_int_equal(nbt_find(root, "text").type, NBT_END);
    assert_int_equal(nbt_find(nbt_find(root, "bytes"), "a").type, NBT_END);
    buffer_free(&document);
}

static void tags_are_spans_that_rebuild_the_document(void **state) {
    (void)state;
    buffer document = every_type();
    nbt_reader reader = nbt_reader_over(nbt_written(&document));
    assert_true(nbt_span_is(nbt_enter_root(&reader), "root"));
    buffer copy = {0};
    nbt_put_tag(&copy, NBT_COMPOUND, "root");
    for (nbt_tag tag; nbt_next(&reader, &tag);) {
        nbt_skip(&reader, tag.type);
        buffer_append(&copy, tag.start, (size_t)(reader.at - tag.start));
    }
    nbt_put_end(&copy);
    assert_null(reader.fault);
    assert_int_equal(copy.size, document.size);
    assert_memory_equal(copy.bytes, document.bytes, document.size);
    buffer_free(&copy);
    buffer_free(&document);
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    buffer document = every_type();
    for (size_t size = 1; size < document.size; size++) {
        // A block of just this size, so that a sanitizer sees any read past it.
        buffer cut = {.bytes = malloc(size), .size = size};
        require(cut.bytes != NULL, "out of memory");
        memcpy(cut.bytes, document.bytes, size);
        assert_malformed(&cut, "cut short");
    }
    buffer_free(&document);
}

static void false_lengths_are_refused(void **state) {
    (void)state;
    static const uint32_t counts[] = {1000, 0x20000000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        for (nbt_type type = NBT_END; type <= NBT_LONG_ARRAY; type++) {
            buffer list = {0};
            nbt_put_tag(&list, NBT_COMPOUND, "");
            nbt_put_list(&list, "list", type, counts[i]);
            nbt_put_number(&list, 0, 8);
            assert_malformed(&list, "lies about a length");
        }
        buffer array = {0};
        nbt_put_tag(&array, NBT_COMPOUND, "");
        nbt_put_array(&array, NBT_LONG_ARRAY, "array", counts[i]);
        nbt_put_number(&array, 0, 8);
        assert_malformed(&array, "lies about a length");
    }
}

static buffer nested(nbt_type type, size_t depth) {
    buffer out = {0};
    nbt_put_tag(&out, NBT_COMPOUND, "");
    nbt_put_tag(&out, type, "");
    for (size_t level = 2; level < depth; level++) {
        if (type == NBT_LIST)
            nbt_put_number(&out, (uint64_t)NBT_LIST << 32 | 1, 5);
        else
            nbt_put_tag(&out, NBT_COMPOUND, "");
    }
    for (size_t i = 0; i < depth + 5; i++)
        nbt_put_end(&out);
    return out;
}

static void nesting_stops_at_the_limit(void **state) {
    (void)state;
    for (nbt_type type = NBT_LIST; type <= NBT_COMPOUND; type++) {
        buffer document = nested(type, 512);
        problem why;
        assert_done(nbt_parse(nbt_written(&document), &(nbt_value){0}, &why), &why);
        buffer_free(&document);
        document = nested(type, 513);
        assert_malformed(&document, "nests more than 512 deep");
        document = nested(type, 1000000);
        assert_malformed(&document, "nests more than 512 deep");
    }
}

static void what_is_not_nbt_is_refused(void **state) {
    (void)state;
    buffer document = {0};
    nbt_put_string(&document, "", "a string for a root");
    assert_malformed(&document, "does not start with a compound");
    nbt_put_tag(&document, NBT_COMPOUND, "");
    nbt_put_tag(&document, NBT_LONG_ARRAY + 1, "future");
    nbt_put_end(&document);
    assert_malformed(&document, "unknown type");
}

static void files_may_be_gzipped_or_plain(void **state) {
    (void)state;
    buffer document = every_type();
    buffer contents = {0};
    for (unsigned compression = ANVIL_GZIP; compression <= ANVIL_UNCOMPRESSED; compression += 2) {
        buffer stored = compress_as(compression, nbt_written(&document));
        write_file("level.dat", stored.bytes, stored.size);
        buffer_free(&stored);
        nbt_value root;
        problem why;
        assert_done(nbt_load_file("level.dat", document.size, &contents, &root, &why), &why);
        assert_integer(nbt_find(root, "int"), INT32_MAX);
        assert_false(nbt_load_file("level.dat", document.size - 1, &contents, &root, &why));
        assert_mentions(why.message, "level.dat: ");
        assert_mentions(why.message, "the limit");
    }
    buffer_free(&contents);
    buffer_free(&document);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_found_past_every_type),
        cmocka_unit_test(tags_are_spans_that_rebuild_the_document),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(false_lengths_are_refused),
        cmocka_unit_test(nesting_stops_at_the_limit),
        cmocka_unit_test(what_is_not_nbt_is_refused),
        scratch_test(files_may_be_gzipped_or_plain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
