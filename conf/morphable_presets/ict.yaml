# The ICT FaceKit (USC Institute for Creative Technologies, MIT licence), whose landmark numbers these are.
mean: generic_neutral_mesh.obj
identities: identity*.obj

materials:  # the others are skin
  M_ScleraLeft: eye
  M_ScleraRight: eye
  M_Teeth: teeth
  M_GumsTongue: mouth
  M_IrisLeft: drop  # inside the sclera, on which the iris is painted
  M_IrisRight: drop
  M_LacrimalFluid: drop  # these four are meant to be see-through
  M_EyeBlend: drop
  M_EyeOcclusion: drop
  M_EyeLashes: drop

landmarks: [
  1225, 1888, 1052, 367, 1719, 1722, 2199, 1447, 966, 3661, 4390, 3927, 3924, 2608, 3272, 4088, 3443,  # jaw
  268, 493, 1914, 2044, 1401, 3615, 4240, 4114, 2734, 2509,  # brows
  978, 4527, 4942, 4857, 1140, 2075, 1147, 4269, 3360,  # nose
  1507, 1542, 1537, 1528, 1518, 1511, 3742, 3751, 3756, 3721, 3725, 3732,  # eyes
  5708, 5695, 2081, 0, 4275, 6200, 6213, 6346, 6461, 5518, 5957, 5841,  # outer lips
  5702, 5711, 5533, 6216, 6207, 6470, 5517, 5966,  # inner lips
]

expressions:  # those that the folder lacks are passed over
  browDownLeft: browDown_L.obj
  browDownRight: browDown_R.obj
  browInnerUp: browInnerUp_?.obj
  browOuterUpLeft: browOuterUp_L.obj
  browOuterUpRight: browOuterUp_R.obj
  cheekPuff: cheekPuff_?.obj
  cheekSquintLeft: cheekSquint_L.obj
  cheekSquintRight: cheekSquint_R.obj
  eyeBlinkLeft: eyeBlink_L.obj
  eyeBlinkRight: eyeBlink_R.obj
  eyeLookDownLeft: eyeLookDown_L.obj
  eyeLookDownRight: eyeLookDown_R.obj
  eyeLookInLeft: eyeLookIn_L.obj
  eyeLookInRight: eyeLookIn_R.obj
  eyeLookOutLeft: eyeLookOut_L.obj
  eyeLookOutRight: eyeLookOut_R.obj
  eyeLookUpLeft: eyeLookUp_L.obj
  eyeLookUpRight: eyeLookUp_R.obj
  eyeSquintLeft: eyeSquint_L.obj
  eyeSquintRight: eyeSquint_R.obj
  eyeWideLeft: eyeWide_L.obj
  eyeWideRight: eyeWide_R.obj
  jawForward: jawForward.obj
  jawLeft: jawLeft.obj
  jawOpen: jawOpen.obj
  jawRight: jawRight.obj
  mouthClose: mouthClose.obj
  mouthDimpleLeft: mouthDimple_L.obj
  mouthDimpleRight: mouthDimple_R.obj
  mouthFrownLeft: mouthFrown_L.obj
  mouthFrownRight: mouthFrown_R.obj
  mouthFunnel: mouthFunnel.obj
  mouthLeft: mouthLeft.obj
  mouthLowerDownLeft: mouthLowerDown_L.obj
  mouthLowerDownRight: mouthLowerDown_R.obj
  mouthPressLeft: mouthPress_L.obj
  mouthPressRight: mouthPress_R.obj
  mouthPucker: mouthPucker.obj
  mouthRight: mouthRight.obj
  mouthRollLower: mouthRollLower.obj
  mouthRollUpper: mouthRollUpper.obj
  mouthShrugLower: mouthShrugLower.obj
  mouthShrugUpper: mouthShrugUpper.obj
  mouthSmileLeft: mouthSmile_L.obj
  mouthSmileRight: mouthSmile_R.obj
  mouthStretchLeft: mouthStretch_L.obj
  mouthStretchRight: mouthStretch_R.obj
  mouthUpperUpLeft: mouthUpperUp_L.obj
  mouthUpperUpRight: mouthUpperUp_R.obj
  noseSneerLeft: noseSneer_L.obj
  noseSneerRight: noseSneer_R.obj
