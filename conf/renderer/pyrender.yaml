_target_: facewright.synth.render.opengl.PyrenderBackend
