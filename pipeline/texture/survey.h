/* Walks an image file for what stb_image lets pass in silence: bad checksums, missing data, and orientation. */
#ifndef KTX_PIPELINE_TEXTURE_SURVEY_H
#define KTX_PIPELINE_TEXTURE_SURVEY_H

#include "formats/base/bytes.h"

/* The mirrors apply to the transposed image. */
typedef struct ktxi_orientation {
    bool transpose;
    bool mirror_x;
    bool mirror_y;
} ktxi_orientation;

typedef struct ktxi_image_survey {
    const char *format;
    const char *fault; /* NULL for a whole file. */
    uint32_t width;
    uint32_t height;
    ktxi_orientation turn;
    bool is_opaque; /* It has a fourth channel that is not alpha. */
} ktxi_image_survey;

/* False for a file in none of the formats. */
bool ktxi_survey_image(ktxi_bytes file, ktxi_image_survey *survey);

#endif
