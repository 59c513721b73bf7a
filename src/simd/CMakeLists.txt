lockstep_component(simd SOURCES target.cc USES lockstep_highway)
