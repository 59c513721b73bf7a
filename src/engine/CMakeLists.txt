lockstep_component(engine SOURCES
  converting_executor.cc cpu_executor.cc device_choice.cc device_tests.cc devices.cc features.cc gpu_executor.cc
  ladder_plan.cc plan.cc request.cc sample_range.cc score_writer.cc scorer.cc)
foreach(backend IN LISTS LOCKSTEP_BACKENDS)
  string(TOUPPER ${backend} backend)
  set_property(SOURCE devices.cc APPEND PROPERTY COMPILE_DEFINITIONS LOCKSTEP_HAS_${backend})
endforeach()
