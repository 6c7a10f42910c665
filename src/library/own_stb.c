/* Many engines have stb too, and tell it to turn pictures over. With a copy of its own, the library is deaf to that. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#ifndef __clang_analyzer__
#include <stb_image.h>
#include <stb_image_write.h>
#endif
