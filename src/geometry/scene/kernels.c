#include "geometry/scene/kernels/fit.h"
#include "geometry/scene/kernels/lift.h"
#include "geometry/scene/kernels/pick.h"
#include "geometry/scene/kernels/votes.h"
#include "runtime/entry.h"

PXP_KERNEL(pick_samples, pxp_pick_args, 60)
PXP_KERNEL(guess_pose, pxp_fit_args, 3000)
PXP_KERNEL(choose_pose, pxp_fit_args, 100)
PXP_KERNEL(weigh_samples, pxp_fit_args, 500)
PXP_KERNEL(improve_pose, pxp_fit_args, 400)
PXP_KERNEL(report_pose, pxp_report_args, 100)

PXP_KERNEL(lay_out_planes, pxp_compare_args, 5)
PXP_KERNEL(compare_flows, pxp_compare_args, 25)
PXP_KERNEL(check_votes, pxp_vote_planes, 3)
PXP_KERNEL(spread_votes, pxp_spread_args, 8)

PXP_KERNEL(lift_flow, pxp_scene_flow_args, 150)
