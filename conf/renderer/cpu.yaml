_target_: facewright.synth.render.cpu.CpuBackend
