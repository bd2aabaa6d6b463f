#include <stddef.h>

#define RATIO 0.5
#define GREETING "hello"
#define NOWHERE ((void*)-1)

int memcmp(const void* left, const void* right, size_t size);
