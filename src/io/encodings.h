/* How files hold flow and maps, for the readers and the writers. */
#ifndef PXP_IO_ENCODINGS_H
#define PXP_IO_ENCODINGS_H

/* KITTI's 16-bit PNG. Flow is (x, y, valid) in red, green and blue; 0 in a map is unknown. */
enum {
    KITTI_FLOW_SCALE = 64,
    KITTI_FLOW_ZERO = 32768,
    KITTI_MAP_SCALE = 256
};

/* In .flo, a component beyond the limit marks its vector unknown. */
#define FLO_LIMIT 1e9F
#define FLO_UNKNOWN 1e10F

#endif
