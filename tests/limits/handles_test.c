// Through the ABI, the limit of handles lies behind gigabytes of objects. So this test is
// linked with the module's code, and starts the table near its end.

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail // the module has its own

#include "base/handles.h"

static void a_full_table_refuses_until_a_handle_is_dropped(void **state) {
    static handle_table table;
    host_services lent;
    wick_error error;
    wick_handle last, more;
    assert_int_equal(services_init(&lent, NULL, &error), WICK_OK);
    handles_init(&table, &lent);
    table.used = WICK_MAX_HANDLES - 1;
    assert_int_equal(handle_make(&table, HANDLE_LIGHT, state, &last, &error), WICK_OK);
    assert_int_equal(handle_make(&table, HANDLE_LIGHT, state, &more, &error), WICK_LIMIT);
    assert_ptr_equal(handle_peek(&table, last, HANDLE_LIGHT), state);
    handle_drop(&table, last);
    assert_int_equal(handle_make(&table, HANDLE_LIGHT, state, &more, &error), WICK_OK);
    assert_null(handle_peek(&table, last, HANDLE_LIGHT));
    handles_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_table_refuses_until_a_handle_is_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
