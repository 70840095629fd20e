// Checks that bytes are a whole library for this system and processor. A part of library.h.
//
// dlopen maps segments without checking that the file holds them, and the process then dies of
// SIGBUS. It also reports a library for another processor as a missing file.

#ifndef WICK_LIBRARY_FORMAT_H
#define WICK_LIBRARY_FORMAT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct wick_library_image {
    const unsigned char *bytes;
    size_t length;
    int cut;                 // whether anything was sought past the end
    int for_x86_64, for_arm; // its processor, if it is one of these
} wick_library_image;

static inline int wick_library_holds(wick_library_image *image, uint64_t offset, uint64_t count) {
    image->cut |= offset > image->length || count > image->length - offset;
    return !image->cut;
}

// A little-endian field, or 0 past the end.
static inline uint64_t wick_library_field(wick_library_image *image, uint64_t offset,
                                          unsigned width) {
    uint64_t value = 0;
    if (wick_library_holds(image, offset, width))
        while (width-- > 0)
            value = value << 8 | image->bytes[offset + width];
    return value;
}

static inline void wick_library_walk_elf(wick_library_image *image) {
    const int is_64_bit = wick_library_field(image, 4, 1) == 2;
    image->for_x86_64 = is_64_bit && wick_library_field(image, 18, 2) == 62;
    image->for_arm = is_64_bit && wick_library_field(image, 18, 2) == 183;
    if (!is_64_bit)
        return;
    uint64_t segment = wick_library_field(image, 32, 8);
    for (uint64_t left = wick_library_field(image, 56, 2); left > 0; left--, segment += 56)
        if (wick_library_holds(image, segment, 56))
            wick_library_holds(image, wick_library_field(image, segment + 8, 8),
                               wick_library_field(image, segment + 32, 8));
    // The table of sections, which ends the file.
    wick_library_holds(image, wick_library_field(image, 40, 8),
                       wick_library_field(image, 60, 2) * 64);
}

static inline void wick_library_walk_pe(wick_library_image *image) {
    const uint64_t header = wick_library_field(image, 60, 4) + 4;
    image->for_x86_64 = wick_library_field(image, header, 2) == 0x8664;
    image->for_arm = wick_library_field(image, header, 2) == 0xAA64;
    uint64_t section = header + 20 + wick_library_field(image, header + 16, 2);
    for (uint64_t left = wick_library_field(image, header + 2, 2); left > 0; left--, section += 40)
        wick_library_holds(image, wick_library_field(image, section + 20, 4),
                           wick_library_field(image, section + 16, 4));
}

static inline void wick_library_walk_mach_o(wick_library_image *image) {
    const uint64_t segment_command = 0x19;
    image->for_x86_64 = wick_library_field(image, 4, 4) == 0x01000007;
    image->for_arm = wick_library_field(image, 4, 4) == 0x0100000C;
    uint64_t offset = 32;
    for (uint64_t left = wick_library_field(image, 16, 4); left > 0 && !image->cut; left--) {
        if (wick_library_field(image, offset, 4) == segment_command)
            wick_library_holds(image, wick_library_field(image, offset + 40, 8),
                               wick_library_field(image, offset + 48, 8));
        const uint64_t size = wick_library_field(image, offset + 4, 4);
        image->cut |= size == 0;
        offset += size;
    }
}

// Returns what is wrong with a file's contents, or NULL.
static inline const char *wick_library_fault(const unsigned char *bytes, size_t length) {
    static const struct {
        const char *magic, *foreign;
        void (*walk)(wick_library_image *image);
    } formats[] = {
        {"\177ELF", "a library for Linux, not for this system", wick_library_walk_elf},
        {"MZ", "a library for Windows, not for this system", wick_library_walk_pe},
        {"\xCF\xFA\xED\xFE", "a library for macOS, not for this system", wick_library_walk_mach_o},
    };
#if defined(_WIN32)
    const size_t native = 1;
#elif defined(__APPLE__)
    const size_t native = 2;
    if (length >= 4 && memcmp(bytes, "\xCA\xFE\xBA\xBE", 4) == 0)
        return NULL; // a universal binary, from which the system chooses
#else
    const size_t native = 0;
#endif
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        const size_t magic_length = strlen(formats[i].magic);
        if (length < 4 || memcmp(bytes, formats[i].magic, magic_length) != 0)
            continue;
        wick_library_image image = {bytes, length, 0, 0, 0};
        formats[i].walk(&image);
        if (image.cut)
            return "the file is cut short";
        if (i != native)
            return formats[i].foreign;
#if defined(__x86_64__) || defined(_M_X64)
        return image.for_x86_64 ? NULL : "a library for another processor than this x86-64";
#elif defined(__aarch64__) || defined(_M_ARM64)
        return image.for_arm ? NULL : "a library for another processor than this aarch64";
#else
        return NULL;
#endif
    }
    return "not a shared library";
}

#endif
