/* Work on an image is shared out in bands of rows, which are whole blocks of every format. */
#ifndef KTX_PIPELINE_TEXTURE_BANDS_H
#define KTX_PIPELINE_TEXTURE_BANDS_H

#include <ktxrt/base.h>

typedef struct ktxi_rows {
    uint32_t first;
    uint32_t end;
} ktxi_rows;

size_t ktxi_band_count(uint32_t width, uint32_t height);
ktxi_rows ktxi_band_rows(uint32_t width, uint32_t height, size_t band);

#endif
