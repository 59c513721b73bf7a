lockstep_component(capi SOURCES
  api_context.cc api_cuda.cc api_model.cc api_picture.cc backend_choice.cc chroma_mark.cc context.cc gpu_state.cc
  host_cache.cc logger.cc picture_structs.cc picture_supply.cc sample_range.cc score_book.cc)
if("cuda" IN_LIST LOCKSTEP_BACKENDS)
  set_source_files_properties(api_cuda.cc PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_HAS_CUDA)
endif()
target_sources(lockstep_capi PRIVATE api_vulkan.cc frame_copier.cc vulkan_imports.cc)
if("vulkan" IN_LIST LOCKSTEP_BACKENDS)
  set_source_files_properties(api_vulkan.cc PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_HAS_VULKAN)
endif()
target_sources(lockstep_capi PRIVATE api_hip.cc api_metal.cc surface_import.cc)
if("metal" IN_LIST LOCKSTEP_BACKENDS)
  set_source_files_properties(api_metal.cc PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_HAS_METAL)
endif()
# g++ vectorises its loop only at this level.
set_source_files_properties(sample_range.cc PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)
