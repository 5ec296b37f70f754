/* What we add to stb's image code. */
#ifndef KTX_PIPELINE_TEXTURE_STB_H
#define KTX_PIPELINE_TEXTURE_STB_H

#include <stdbool.h>

/* Whether stb_image gets zeroed memory on this thread. A damaged JPEG can leave parts of it unwritten, and they must
 * be the same in every cook; the other formats are spared the cost. */
void ktxi_stb_use_zeroed_memory(bool is_zeroed);

#endif
