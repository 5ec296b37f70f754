/* The file of a save slot or of the prefs. docs/saving.md is the specification. */
#ifndef KTX_FORMATS_SAVE_SAVE_H
#define KTX_FORMATS_SAVE_SAVE_H

#include <ktxrt/value_types.h>

#include "formats/base/buffer.h"
#include "formats/base/reader.h"

#define KTXI_SAVE_MAGIC "\x89KTXSAV\n"

enum {
    KTXI_SAVE_VERSION = 1
};

typedef enum ktxi_save_kind {
    KTXI_SAVE_RAW = 1,
    KTXI_SAVE_VALUES = 2
} ktxi_save_kind;

typedef struct ktxi_save {
    ktxi_save_kind kind;
    int64_t time; /* Seconds since 1970. */
    ktxi_bytes payload;
} ktxi_save;

/* Appends the file to an empty buffer. */
void ktxi_save_write(const ktxi_save *save, ktxi_buffer *out);

/* Of a file that ktxi_save_write made. */
ktxi_save_kind ktxi_save_kind_of(ktxi_bytes file);

/* Fails with KTX_ERR_CORRUPT or KTX_ERR_VERSION. The payload points into `file`. */
ktx_status ktxi_save_read(ktxi_bytes file, ktxi_save *save);

/* The payload of a save of values is a run of these. A string's bytes include its terminator. */
typedef struct ktxi_saved_value {
    const char *key;
    ktx_saved_kind kind;
    ktxi_bytes bytes;
} ktxi_saved_value;

void ktxi_saved_value_write(const ktxi_saved_value *value, ktxi_buffer *out);

/* False at the end, and for a malformed value, which also fails the reader. */
bool ktxi_saved_value_next(ktxi_reader *reader, ktxi_saved_value *value);

#endif
