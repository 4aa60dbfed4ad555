/* Marks the functions that the libraries export, with C linkage in C++. */
#ifndef PIXELPAIR_EXPORT_H
#define PIXELPAIR_EXPORT_H

#ifdef __cplusplus
#define PXP_API extern "C" __attribute__((visibility("default")))
#else
#define PXP_API __attribute__((visibility("default")))
#endif

#endif
