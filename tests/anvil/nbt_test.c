// The NBT reader, on sound documents and on those that lie.

#include "anvil/saved_files.h"
#include "support/check.h"

static mc_buffer every_type(void) {
    mc_buffer out = {0};
    mc_put_tag(&out, MC_NBT_COMPOUND, "root");
    mc_put_integer(&out, MC_NBT_BYTE, "byte", -128);
    mc_put_integer(&out, MC_NBT_SHORT, "short", -300);
    mc_put_tag(&out, MC_NBT_FLOAT, "float");
    mc_put_number(&out, 0, 4);
    mc_put_list(&out, "doubles", MC_NBT_DOUBLE, 2);
    mc_put_bytes(&out, "0123456789abcdef", 16);
    mc_put_list(&out, "nothing", MC_NBT_END, 0);
    mc_put_array(&out, MC_NBT_BYTE_ARRAY, "bytes", 3);
    mc_put_bytes(&out, "abc", 3);
    mc_put_array(&out, MC_NBT_INT_ARRAY, "ints", 2);
    mc_put_number(&out, 7, 8);
    mc_put_array(&out, MC_NBT_LONG_ARRAY, "longs", 1);
    mc_put_number(&out, 7, 8);
    mc_put_list(&out, "names", MC_NBT_STRING, 2);
    mc_put_text(&out, "", strlen(""));
    mc_put_text(&out, "second", strlen("second"));
    mc_put_tag(&out, MC_NBT_COMPOUND, "inner");
    mc_put_string(&out, "text", "hello");
    mc_put_integer(&out, MC_NBT_LONG, "long", INT64_MIN);
    mc_put_end(&out);
    mc_put_integer(&out, MC_NBT_INT, "int", INT32_MAX);
    mc_put_end(&out);
    return out;
}

static void assert_integer(mc_nbt_value value, int64_t expected) {
    int64_t number = 0;
    assert_true(mc_nbt_integer(value, &number));
    assert_int_equal(number, expected);
}

// Frees the document.
static void assert_malformed(mc_buffer *document, const char *cause) {
    mc_nbt_value root;
    mc_error why;
    assert_false(mc_nbt_parse(mc_span_of(document), &root, &why));
    assert_mentions(why.message, cause);
    assert_int_equal(root.type, MC_NBT_END);
    mc_buffer_free(document);
}

static void values_are_found_past_every_type(void **state) {
    (void)state;
    mc_buffer document = every_type();
    mc_nbt_value root;
    mc_error why;
    assert_done(mc_nbt_parse(mc_span_of(&document), &root, &why), &why);
    assert_integer(mc_nbt_find(root, "byte"), -128);
    assert_integer(mc_nbt_find(root, "short"), -300);
    assert_integer(mc_nbt_find(root, "int"), INT32_MAX);
    mc_nbt_value inner = mc_nbt_find(root, "inner");
    assert_integer(mc_nbt_find(inner, "long"), INT64_MIN);
    assert_true(mc_span_is(mc_nbt_contents(mc_nbt_find(inner, "text"), MC_NBT_STRING), "hello"));
    assert_int_equal(mc_nbt_contents(mc_nbt_find(root, "ints"), MC_NBT_INT_ARRAY).size, 8);
    assert_null(mc_nbt_contents(mc_nbt_find(root, "ints"), MC_NBT_LONG_ARRAY).bytes);
    assert_false(mc_nbt_integer(mc_nbt_find(root, "float"), &(int64_t){0}));
    assert_int_equal(mc_nbt_find(root, "text").type, MC_NBT_END);
    assert_int_equal(mc_nbt_find(mc_nbt_find(root, "bytes"), "a").type, MC_NBT_END);
    mc_buffer_free(&document);
}

static void tags_are_spans_that_rebuild_the_document(void **state) {
    (void)state;
    mc_buffer document = every_type();
    mc_reader reader = mc_reader_over(mc_span_of(&document));
    assert_true(mc_span_is(mc_nbt_enter_root(&reader), "root"));
    mc_buffer copy = {0};
    mc_put_tag(&copy, MC_NBT_COMPOUND, "root");
    for (mc_nbt_tag tag; mc_nbt_next(&reader, &tag);) {
        mc_nbt_skip(&reader, tag.type);
        mc_put_bytes(&copy, tag.start, (size_t)(reader.at - tag.start));
    }
    mc_put_end(&copy);
    assert_null(reader.fault);
    assert_int_equal(copy.size, document.size);
    assert_memory_equal(copy.bytes, document.bytes, document.size);
    mc_buffer_free(&copy);
    mc_buffer_free(&document);
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    mc_buffer document = every_type();
    for (size_t size = 1; size < document.size; size++) {
        // A block of just this size, so that a sanitizer sees any read past it.
        mc_buffer cut = {.bytes = malloc(size), .size = size};
        require(cut.bytes != NULL, "out of memory");
        memcpy(cut.bytes, document.bytes, size);
        assert_malformed(&cut, "cut short");
    }
    mc_buffer_free(&document);
}

static void false_lengths_are_refused(void **state) {
    (void)state;
    static const uint32_t counts[] = {1000, 0x20000000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        for (mc_nbt_type type = MC_NBT_END; type <= MC_NBT_LONG_ARRAY; type++) {
            mc_buffer list = {0};
            mc_put_tag(&list, MC_NBT_COMPOUND, "");
            mc_put_list(&list, "list", type, counts[i]);
            mc_put_number(&list, 0, 8);
            assert_malformed(&list, "lies about a length");
        }
        mc_buffer array = {0};
        mc_put_tag(&array, MC_NBT_COMPOUND, "");
        mc_put_array(&array, MC_NBT_LONG_ARRAY, "array", counts[i]);
        mc_put_number(&array, 0, 8);
        assert_malformed(&array, "lies about a length");
    }
}

static mc_buffer nested(mc_nbt_type type, size_t depth) {
    mc_buffer out = {0};
    mc_put_tag(&out, MC_NBT_COMPOUND, "");
    mc_put_tag(&out, type, "");
    for (size_t level = 2; level < depth; level++) {
        if (type == MC_NBT_LIST)
            mc_put_number(&out, (uint64_t)MC_NBT_LIST << 32 | 1, 5);
        else
            mc_put_tag(&out, MC_NBT_COMPOUND, "");
    }
    for (size_t i = 0; i < depth + 5; i++)
        mc_put_end(&out);
    return out;
}

static void nesting_stops_at_the_limit(void **state) {
    (void)state;
    for (mc_nbt_type type = MC_NBT_LIST; type <= MC_NBT_COMPOUND; type++) {
        mc_buffer document = nested(type, 512);
        mc_error why;
        assert_done(mc_nbt_parse(mc_span_of(&document), &(mc_nbt_value){0}, &why), &why);
        mc_buffer_free(&document);
        document = nested(type, 513);
        assert_malformed(&document, "nests more than 512 deep");
        document = nested(type, 1000000);
        assert_malformed(&document, "nests more than 512 deep");
    }
}

static void what_is_not_nbt_is_refused(void **state) {
    (void)state;
    mc_buffer document = {0};
    mc_put_string(&document, "", "a string for a root");
    assert_malformed(&document, "does not start with a compound");
    mc_put_tag(&document, MC_NBT_COMPOUND, "");
    mc_put_tag(&document, MC_NBT_LONG_ARRAY + 1, "future");
    mc_put_end(&document);
    assert_malformed(&document, "unknown type");
}

static void files_may_be_gzipped_or_plain(void **state) {
    (void)state;
    mc_buffer document = every_type();
    mc_buffer contents = {0};
    for (unsigned compression = ANVIL_GZIP; compression <= ANVIL_UNCOMPRESSED; compression += 2) {
        write_compressed("level.dat", compression, mc_span_of(&document));
        mc_nbt_value root;
        mc_error why;
        assert_done(nbt_load_file("level.dat", document.size, &contents, &root, &why), &why);
        assert_integer(mc_nbt_find(root, "int"), INT32_MAX);
        assert_false(nbt_load_file("level.dat", document.size - 1, &contents, &root, &why));
        assert_mentions(why.message, "level.dat: ");
        assert_mentions(why.message, "the limit");
    }
    mc_buffer_free(&contents);
    mc_buffer_free(&document);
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
