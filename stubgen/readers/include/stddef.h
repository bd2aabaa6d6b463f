/* No guard: the C library includes this file repeatedly, and C11 allows equal typedefs. */
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#undef NULL
#ifdef __cplusplus
#define NULL __null
#else
#define NULL ((void*)0)
typedef __WCHAR_TYPE__ wchar_t;
#endif
#ifdef __need_wint_t
typedef __WINT_TYPE__ wint_t;
#endif

#ifndef offsetof
#define offsetof(type, member) __builtin_offsetof(type, member)
typedef struct {
  long long __widest_integer;
  long double __widest_float;
} max_align_t;
#endif
