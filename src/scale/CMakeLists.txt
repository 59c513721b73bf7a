lockstep_component(scale SOURCES rgb.cc rgb_cpu.cc scaling.cc scaling_cpu.cc scaling_gpu.cc scaling_plain.cc taps.cc
  USES lockstep_highway)
lockstep_kernel(lockstep_scale from_rgb VARIANTS "YUV=0" "YUV=1")
lockstep_kernel(lockstep_scale scale_plane)

# g++ vectorises plain loops only at this level, and compares floats in vectors only if that may not trap.
set_source_files_properties(rgb_cpu.cc PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O3>;-fno-trapping-math")
