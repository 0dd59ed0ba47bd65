# Tuned by Toruscope. UCC on 4 ranks of the 2x2 torus, host memory: 1.00x over its defaults
# (geometric mean of the sizes tuned).
# Source this file in the job script. Its radices apply to teams of every size.
# This machine is not calibrated, so the choices are those of a nominal model. Fit it to your
# measurements with calibrate before you rely on them.
export UCC_TL_UCP_TUNE='allreduce:0-inf:host:[4]:@knomial'
export UCC_TL_UCP_ALLREDUCE_KN_RADIX='0-inf:host:4,auto'
