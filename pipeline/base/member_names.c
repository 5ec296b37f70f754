/* A name that the archive does not mark as Unicode is UTF-8 where it can be, and else in the character set of MS-DOS.
 * On Windows libarchive has no UTF-8 locale to give names in, so there they pass as UTF-16. */
#include "pipeline/base/member_names.h"

#include "formats/base/text.h"
#include "pipeline/base/unicode.h"

#ifdef _WIN32
static const bool names_are_wide = true;
#else
static const bool names_are_wide = false;
#endif

static uint32_t dos_character(uint32_t byte)
{
    static const char upper_half[] = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
                                     "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\xC2\xA0";

    uint32_t code_point = byte;
    ktxi_bytes rest = ktxi_bytes_of_string(upper_half);
    for (uint32_t at = 0x80; at <= byte; at++) {
        const size_t length = ktxi_utf8_decode(rest, &code_point);
        rest = (ktxi_bytes){ rest.data + length, rest.size - length };
    }
    return code_point;
}

/* 0xFF, which no UTF-8 has, for a character that MS-DOS lacks. */
static uint8_t dos_byte(uint32_t code_point)
{
    uint32_t byte = KTXI_MIN(code_point, 0x80);
    while (byte < 0xFF && dos_character(byte) != code_point)
        byte++;
    return (uint8_t)byte;
}

static const char *from_bytes(ktxi_arena *arena, const char *name)
{
    if (!name || ktxi_utf8_is_valid(ktxi_bytes_of_string(name)))
        return name;

    ktxi_buffer text = KTXI_ON_HEAP;
    for (const uint8_t *at = (const uint8_t *)name; *at; at++)
        ktxi_write_utf8(&text, dos_character(*at));
    const char *converted = ktxi_arena_string(arena, ktxi_buffer_string(&text));
    ktxi_buffer_free(&text);
    return converted;
}

/* libarchive has taken an unmarked name for MS-DOS's, which is undone where its bytes were UTF-8. */
static const char *from_wide(ktxi_arena *arena, const wchar_t *name)
{
    if (!name)
        return NULL;

    ktxi_buffer bytes = KTXI_ON_HEAP;
    ktxi_buffer text = KTXI_ON_HEAP;
    for (; *name; name++) {
        uint32_t code_point = (uint32_t)*name;
        if ((code_point & 0xFC00) == 0xD800 && (name[1] & 0xFC00) == 0xDC00) {
            name++;
            code_point = 0x10000 + ((code_point & 0x3FF) << 10 | (uint32_t)(*name & 0x3FF));
        }
        ktxi_write_u8(&bytes, dos_byte(code_point));
        ktxi_write_utf8(&text, code_point);
    }

    ktxi_buffer *meant = ktxi_utf8_is_valid(ktxi_buffer_bytes(&bytes)) ? &bytes : &text;
    const char *converted = ktxi_arena_string(arena, ktxi_buffer_string(meant));
    ktxi_buffer_free(&bytes);
    ktxi_buffer_free(&text);
    return converted;
}

void ktxi_prepare_to_read_names(struct archive *reader)
{
    if (names_are_wide)
        (void)archive_read_set_options(reader, "hdrcharset=CP437");
}

ktxi_member_names ktxi_member_names_of(ktxi_arena *arena, struct archive_entry *entry)
{
    if (names_are_wide)
        return (ktxi_member_names){ from_wide(arena, archive_entry_pathname_w(entry)),
                                    from_wide(arena, archive_entry_hardlink_w(entry)),
                                    from_wide(arena, archive_entry_symlink_w(entry)) };
    return (ktxi_member_names){ from_bytes(arena, archive_entry_pathname(entry)),
                                from_bytes(arena, archive_entry_hardlink(entry)),
                                from_bytes(arena, archive_entry_symlink(entry)) };
}

static bool is_zip(struct archive *writer)
{
    return archive_format(writer) == ARCHIVE_FORMAT_ZIP;
}

/* The tar writer takes no wide name, so on Windows it is told to leave the bytes as they are. */
bool ktxi_prepare_to_write_names(struct archive *writer)
{
    const char *options = is_zip(writer) ? "hdrcharset=UTF-8" : names_are_wide ? "hdrcharset=BINARY" : "";
    return archive_write_set_options(writer, options) == ARCHIVE_OK;
}

void ktxi_name_member(struct archive *writer, struct archive_entry *entry, const char *path)
{
    if (!names_are_wide || !is_zip(writer)) {
        archive_entry_set_pathname(entry, path);
        return;
    }

    ktxi_buffer wide = KTXI_ON_HEAP;
    ktxi_write_utf16(&wide, (ktxi_bytes){ (const uint8_t *)path, strlen(path) + 1 }, false);
    archive_entry_copy_pathname_w(entry, (const wchar_t *)wide.data);
    ktxi_buffer_free(&wide);
}
