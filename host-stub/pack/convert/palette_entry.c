#include "pack/convert/palette_entry.h"

#define VERSION_SHORT_KEYS 5006 // 26.3: a palette entry has `id` and `properties`

const char *palette_entry_name_tag(int32_t data_version) {
    return data_version < VERSION_SHORT_KEYS ? "Name" : "id";
}

void palette_entry_put(buffer *out, const char *state, int32_t data_version) {
    const char *at = state + strcspn(state, "[");
    nbt_put_tag(out, NBT_STRING, palette_entry_name_tag(data_version));
    nbt_put_text(out, state, (size_t)(at - state));
    if (*at && at[1] != ']') {
        nbt_put_tag(out, NBT_COMPOUND,
                    data_version < VERSION_SHORT_KEYS ? "Properties" : "properties");
        while (*at && *at != ']') {
            const char *key = at + 1, *value = key + strcspn(key, "=");
            nbt_put_number(out, NBT_STRING, 1);
            nbt_put_text(out, key, (size_t)(value - key));
            value += *value == '=';
            at = value + strcspn(value, ",]");
            nbt_put_text(out, value, (size_t)(at - value));
        }
        nbt_put_end(out);
    }
    nbt_put_end(out);
}
