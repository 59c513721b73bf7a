# Compiles each kernel source for every back end, and embeds the results.
#
# A back end's rule file defines lockstep_compile_BACKEND(ENTRY IMAGE DEFINITIONS) and, if its tools are there,
# appends its name to LOCKSTEP_BACKENDS. If its prelude reaches matrix units, it also appends it to
# LOCKSTEP_MATRIX_BACKENDS: only those get the variants with MATRIX=1. If its API does not promise that `fused` is fused,
# it appends it to LOCKSTEP_SOFT_FMA_BACKENDS, which alone get those with SOFT_FMA=1.
set(LOCKSTEP_BACKENDS "")
set(LOCKSTEP_MATRIX_BACKENDS "")
set(LOCKSTEP_SOFT_FMA_BACKENDS "")
file(GLOB backend_rules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/backends/*/rule.cmake)
foreach(rule IN LISTS backend_rules)
  include(${rule})
endforeach()

# lockstep_kernel(TARGET NAME [VARIANTS "A=0 B=1" ...]) compiles NAME.kernel, with the arguments that NAME.params
# declares, once per variant. The target may then include "kernels/NAME.h", which has the contents of NAME.params
# and `kSet` in namespace lockstep::kernels::NAME.
function(lockstep_kernel target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "VARIANTS")
  if(NOT arg_VARIANTS)
    set(arg_VARIANTS " ")
  endif()
  set(folder ${PROJECT_BINARY_DIR}/generated/kernels)
  file(RELATIVE_PATH stem ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  set(templates ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/templates)
  configure_file(${templates}/kernel_entry.in ${folder}/${name}.entry @ONLY)
  configure_file(${templates}/kernel_set.h.in ${folder}/${name}.h @ONLY)

  set(images "")
  set(embeddings "")
  set(entries "")
  foreach(variant IN LISTS arg_VARIANTS)
    string(STRIP "${variant}" variant)
    set_property(GLOBAL APPEND PROPERTY LOCKSTEP_KERNEL_VARIANTS "${stem} ${variant}")
    separate_arguments(definitions UNIX_COMMAND "${variant}")
    list(TRANSFORM definitions PREPEND -D)
    foreach(backend IN LISTS LOCKSTEP_BACKENDS)
      if(("-DMATRIX=1" IN_LIST definitions AND NOT backend IN_LIST LOCKSTEP_MATRIX_BACKENDS)
         OR ("-DSOFT_FMA=1" IN_LIST definitions AND NOT backend IN_LIST LOCKSTEP_SOFT_FMA_BACKENDS))
        continue()
      endif()
      string(MAKE_C_IDENTIFIER "${name}_${variant}_${backend}" symbol)
      set(image ${folder}/${symbol}.bin)
      cmake_language(CALL lockstep_compile_${backend} ${folder}/${name}.entry ${image} "${definitions}")
      list(APPEND images ${image})
      string(APPEND embeddings "EMBED(lockstep_${symbol}, \"${image}\")\n")
      string(APPEND entries
        "    gpu::KernelImage{\"${variant}\", \"${backend}\", lockstep_${symbol}, lockstep_${symbol}_end},\n")
    endforeach()
  endforeach()
  list(LENGTH images count)
  configure_file(${templates}/kernel_set.cc.in ${folder}/${name}.cc @ONLY)
  set_source_files_properties(${folder}/${name}.cc PROPERTIES OBJECT_DEPENDS "${images}")
  target_sources(${target} PRIVATE ${folder}/${name}.cc ${images})
endfunction()
