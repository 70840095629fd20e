// Where the loader puts its private copy on Windows, and that it leaves none behind.

#include <wick/library.h>

#include "support/check.h"

// Named in more than one code page.
#define FOLDER L"wick-\u00e9\u4e16"
#define FOLDER_IN_UTF8 "wick-\xC3\xA9\xE4\xB8\x96"
#define COPY(name) FOLDER L"\\" WICK_LIBRARY_COPY_PREFIX name L".dll"

static int count_copies(void) {
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(COPY(L"*"), &found);
    int count = search != INVALID_HANDLE_VALUE;
    while (count && FindNextFileW(search, &found))
        count++;
    FindClose(search);
    return count;
}

static void *open_library(const char *path) {
    void *library = NULL;
    wick_core_api core;
    assert_ok(wick_library_open(path, &library, &core, &error));
    return library;
}

static void a_copy_lasts_until_it_is_closed(void **state) {
    (void)state;
    SetEnvironmentVariableW(L"TMP", FOLDER);
    void *first = open_library(required_env("WICK_MODULE"));
    void *second = open_library(required_env("WICK_MODULE"));
    assert_ptr_not_equal(first, second);
    assert_int_equal(count_copies(), 2);
    wick_library_close(first);
    wick_library_close(second);
    assert_int_equal(count_copies(), 0);
}

static void leave_copy(const wchar_t *name, DWORD age) {
    HANDLE file = CreateFileW(name, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
    FILETIME time;
    GetSystemTimeAsFileTime(&time);
    time.dwHighDateTime -= age;
    assert_true(SetFileTime(file, NULL, NULL, &time) && CloseHandle(file));
}

static void what_a_crash_left_long_ago_is_removed(void **state) {
    (void)state;
    SetEnvironmentVariableW(L"TMP", FOLDER);
    leave_copy(COPY(L"old"), 10);
    leave_copy(COPY(L"new"), 0);
    wick_library_close(open_library(required_env("WICK_MODULE")));
    assert_true(DeleteFileW(COPY(L"new")));
    assert_int_equal(count_copies(), 0);
}

static void without_a_temporary_folder_it_goes_beside_the_module(void **state) {
    (void)state;
    SetEnvironmentVariableW(L"TMP", L"C:\\no\\such");
    unsigned char *bytes = NULL;
    size_t length = 0;
    assert_ok(wick_library_read(required_env("WICK_MODULE"), &bytes, &length, &error));
    void *library = NULL;
    wick_core_api core;
    assert_refused(wick_library_open_bytes(bytes, length, &library, &core, &error), WICK_SYSTEM,
                   "cannot be loaded from C:\\no\\such\\ (");
    FILE *file = _wfopen(FOLDER L"\\libwick.dll", L"wb");
    assert_true(file && fwrite(bytes, length, 1, file) == 1 && fclose(file) == 0);
    free(bytes);

    library = open_library(FOLDER_IN_UTF8 "\\libwick.dll");
    assert_int_equal(count_copies(), 1);
    wick_library_close(library);
    SetEnvironmentVariableW(L"WICK_OPEN_IN_PLACE", L"1");
    library = open_library(FOLDER_IN_UTF8 "/libwick.dll");
    assert_int_equal(count_copies(), 0);
    wick_library_close(library);
    assert_true(DeleteFileW(FOLDER L"\\libwick.dll"));
    assert_refused(wick_library_open("wick-\xE9", &library, &core, &error), WICK_SYSTEM,
                   "the path is not UTF-8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_lasts_until_it_is_closed),
        cmocka_unit_test(what_a_crash_left_long_ago_is_removed),
        cmocka_unit_test(without_a_temporary_folder_it_goes_beside_the_module),
    };
    CreateDirectoryW(FOLDER, NULL);
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    RemoveDirectoryW(FOLDER);
    return failed;
}
