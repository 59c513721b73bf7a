lockstep_component(hdr SOURCES colour.cc conversion.cc converter.cc)

# Only the header is needed, since the library is opened at run time.
find_path(LOCKSTEP_ZIMG_INCLUDE zimg.h)
if(LOCKSTEP_ZIMG_INCLUDE)
  target_include_directories(lockstep_hdr SYSTEM PRIVATE ${LOCKSTEP_ZIMG_INCLUDE})
  target_compile_definitions(lockstep_hdr PRIVATE LOCKSTEP_HAS_ZIMG)
  message(STATUS "HDR models: zimg in ${LOCKSTEP_ZIMG_INCLUDE}")
else()
  message(STATUS "HDR models: left out, since zimg.h was not found")
endif()
