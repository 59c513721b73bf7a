# Makes a first build quick: each target of src/ is compiled as one file or a few, with one precompiled header.
# Names in anonymous namespaces must therefore differ within a folder.
add_library(lockstep_precompiled OBJECT ${PROJECT_BINARY_DIR}/generated/precompiled.cc)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/precompiled.cc CONTENT "")
target_link_libraries(lockstep_precompiled PRIVATE lockstep_settings)
target_precompile_headers(lockstep_precompiled PRIVATE
  <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <future> <map> <memory> <mutex> <numeric>
  <optional> <ranges> <set> <span> <string> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)

function(lockstep_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 24)
  # g++ takes each included source for a header, which others might include too.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(type ${target} TYPE)
  # Programs and modules are compiled with other flags than the header was.
  if(type MATCHES "^(OBJECT|STATIC)_LIBRARY$")
    target_precompile_headers(${target} REUSE_FROM lockstep_precompiled)
  endif()
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cc$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    # A file for Highway includes itself once for each target, and one that embeds others must wait for them.
    file(STRINGS ${source} stands_alone REGEX "^#include (<hwy/foreach_target.h>|\"core/embed.h\")")
    if(stands_alone)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

function(lockstep_compile_folder_together folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    # The libraries themselves are made of finished objects.
    get_target_property(type ${target} TYPE)
    if(NOT type STREQUAL "UTILITY" AND NOT target MATCHES "^(lockstep|lockstep_precompiled|lockstep_shared|nanobind.*)$")
      lockstep_compile_together(${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    lockstep_compile_folder_together(${child})
  endforeach()
endfunction()

lockstep_compile_folder_together(${PROJECT_SOURCE_DIR}/src)
