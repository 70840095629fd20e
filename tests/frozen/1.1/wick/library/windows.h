// What the loader needs of Windows. A part of library.h, which lists the calls.
//
// It uses only Win32 and ISO C, so every compiler builds the same code. Paths are UTF-8.

#ifndef WICK_LIBRARY_WINDOWS_H
#define WICK_LIBRARY_WINDOWS_H

#include <stdlib.h>
#include <wchar.h>

// Without these, <windows.h> would keep the host from using <winsock2.h> and std::min.
#pragma push_macro("WIN32_LEAN_AND_MEAN")
#pragma push_macro("NOMINMAX")
#undef WIN32_LEAN_AND_MEAN
#undef NOMINMAX
#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>
#pragma pop_macro("NOMINMAX")
#pragma pop_macro("WIN32_LEAN_AND_MEAN")

#include "report.h"

#define WICK_LIBRARY_PATH_LENGTH 1024
// A loaded file cannot be removed. This tells the copies from files of the host's.
#define WICK_LIBRARY_COPY_PREFIX L"wick-private-copy-"

static inline uint32_t wick_atomic_add(uint32_t *number, int32_t step) {
    return (uint32_t)InterlockedExchangeAdd((volatile LONG *)number, step) + (uint32_t)step;
}

static inline void wick_yield(void) {
    SwitchToThread();
}

static inline uint32_t wick_process_id(void) {
    return GetCurrentProcessId();
}

static inline wick_entry_fn wick_library_entry(void *library) {
    const FARPROC symbol = GetProcAddress((HMODULE)library, WICK_ENTRY_SYMBOL);
    wick_entry_fn entry;
    memcpy(&entry, &symbol, sizeof entry);
    return entry;
}

static inline void wick_library_close(void *library) {
    wchar_t name[WICK_LIBRARY_PATH_LENGTH] = {0};
    GetModuleFileNameW((HMODULE)library, name, WICK_LIBRARY_PATH_LENGTH);
    FreeLibrary((HMODULE)library);
    const wchar_t *last = wcsrchr(name, L'\\');
    if (last && wcsstr(last, WICK_LIBRARY_COPY_PREFIX) == last + 1)
        DeleteFileW(name);
}

typedef struct wick_library_cause {
    char text[600];
} wick_library_cause;

// The system's words for the thread's last error.
static inline const char *wick_library_last_error(wick_library_cause *cause) {
    const DWORD code = GetLastError();
    wchar_t wide[200];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, code, 0, wide, 200, NULL);
    while (length > 0 && wcschr(L". \r\n", wide[length - 1]))
        wide[--length] = 0;
    if (!length ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, cause->text, sizeof cause->text, NULL, NULL))
        snprintf(cause->text, sizeof cause->text, "error %lu", code);
    return cause->text;
}

// Makes it absolute too, since LoadLibraryW would search its folders for a relative one.
static inline int wick_library_widen(const char *path, wchar_t *full) {
    wchar_t wide[WICK_LIBRARY_PATH_LENGTH];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide,
                             WICK_LIBRARY_PATH_LENGTH))
        return 0;
    const DWORD length = GetFullPathNameW(wide, WICK_LIBRARY_PATH_LENGTH, full, NULL);
    if (length >= WICK_LIBRARY_PATH_LENGTH)
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    return length > 0 && length < WICK_LIBRARY_PATH_LENGTH;
}

static inline wick_status wick_library_read_file(const char *path, unsigned char **bytes,
                                                 size_t *length, wick_error *error) {
    wchar_t wide[WICK_LIBRARY_PATH_LENGTH];
    wick_library_cause cause;
    WIN32_FILE_ATTRIBUTE_DATA facts;
    if (!wick_library_widen(path, wide) ||
        !GetFileAttributesExW(wide, GetFileExInfoStandard, &facts))
        return wick_loader_fail(error, WICK_SYSTEM, path,
                                GetLastError() == ERROR_NO_UNICODE_TRANSLATION
                                    ? "the path is not UTF-8"
                                    : wick_library_last_error(&cause));
    if (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return wick_loader_fail(error, WICK_INVALID, path, "not a file");
    HANDLE file =
        CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return wick_loader_fail(error, WICK_SYSTEM, path, wick_library_last_error(&cause));
    const DWORD size = GetFileSize(file, NULL);
    DWORD got = 0;
    *bytes = (unsigned char *)malloc((size_t)size + 1);
    *length = *bytes && ReadFile(file, *bytes, size, &got, NULL) ? got : 0;
    CloseHandle(file);
    return *bytes ? WICK_OK : wick_loader_fail(error, WICK_NO_MEMORY, path, "no memory to read it");
}

static inline void *wick_library_load_in_place(const char *path, wick_library_refusals *refusals) {
    wchar_t wide[WICK_LIBRARY_PATH_LENGTH];
    wick_library_cause cause;
    void *library = wick_library_widen(path, wide) ? LoadLibraryW(wide) : NULL;
    if (!library)
        wick_library_refused(refusals, "its own file", wick_library_last_error(&cause));
    return library;
}

// Removes the copies of processes that ended without closing. The system refuses for those that are
// loaded, and a new one is spared because its process may be about to load it.
static inline void wick_library_sweep(const wchar_t *folder, FILETIME now) {
    wchar_t name[WICK_LIBRARY_PATH_LENGTH + MAX_PATH + 1];
    const size_t room = sizeof name / sizeof *name;
    swprintf(name, room, L"%ls\\" WICK_LIBRARY_COPY_PREFIX L"*.dll", folder);
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(name, &found);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        swprintf(name, room, L"%ls\\%ls", folder, found.cFileName);
        // The upper half of a time steps every seven minutes.
        if (found.ftLastWriteTime.dwHighDateTime + 1 < now.dwHighDateTime)
            DeleteFileW(name);
    } while (FindNextFileW(search, &found));
    FindClose(search);
}

// Loads the bytes from a new file in `folder`, which wick_library_close removes.
static inline void *wick_library_load_in_folder(const unsigned char *bytes, size_t length,
                                                const char *folder,
                                                wick_library_refusals *refusals) {
    wchar_t wide[WICK_LIBRARY_PATH_LENGTH], name[WICK_LIBRARY_PATH_LENGTH + 80];
    wick_library_cause cause;
    HANDLE file = INVALID_HANDLE_VALUE;
    if (wick_library_widen(folder, wide)) {
        FILETIME now;
        GetSystemTimeAsFileTime(&now);
        wick_library_sweep(wide, now);
        unsigned attempt = 0;
        do {
            swprintf(name, sizeof name / sizeof *name,
                     L"%ls\\" WICK_LIBRARY_COPY_PREFIX L"%lu-%lx-%u.dll", wide,
                     GetCurrentProcessId(), now.dwLowDateTime, attempt);
            file = CreateFileW(name, GENERIC_WRITE, 0, NULL, CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY,
                               NULL);
        } while (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_EXISTS &&
                 ++attempt < 1000);
    }
    if (file == INVALID_HANDLE_VALUE) {
        wick_library_refused(refusals, folder, wick_library_last_error(&cause));
        return NULL;
    }
    DWORD count = 0;
    const BOOL written = WriteFile(file, bytes, (DWORD)length, &count, NULL) && count == length;
    void *library = CloseHandle(file) && written ? LoadLibraryW(name) : NULL;
    if (!library) {
        wick_library_refused(refusals, folder, wick_library_last_error(&cause));
        DeleteFileW(name);
    }
    return library;
}

static inline void *wick_library_load_copy(const unsigned char *bytes, size_t length,
                                           const char *last_folder,
                                           wick_library_refusals *refusals) {
    wchar_t wide[MAX_PATH + 2] = {0};
    char temporary[3 * (MAX_PATH + 2)] = "";
    GetTempPathW(MAX_PATH + 2, wide);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, temporary, sizeof temporary, NULL, NULL);
    void *library = wick_library_load_in_folder(bytes, length, temporary, refusals);
    if (!library && last_folder)
        library = wick_library_load_in_folder(bytes, length, last_folder, refusals);
    return library;
}

static inline int wick_library_wants_in_place(void) {
    return GetEnvironmentVariableW(L"WICK_OPEN_IN_PLACE", NULL, 0) > 0;
}

#define WICK_LIBRARY_SEPARATORS "/\\"

#endif
