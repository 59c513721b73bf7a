# Builds for 64-bit Windows, with the tools of `scripts/setup-target windows`. It takes clang, because g++ does not align
# Windows' stack for the AVX registers that it spills.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_C_COMPILER_TARGET x86_64-w64-mingw32)
set(CMAKE_CXX_COMPILER_TARGET x86_64-w64-mingw32)
set(CMAKE_SYSROOT /opt/lockstep/mingw)
set(CMAKE_RC_COMPILER llvm-windres-19)
# That is how the C++ library was compiled.
set(CMAKE_CXX_FLAGS_INIT -femulated-tls)
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static -pthread -fuse-ld=lld")
endforeach()
set(LOCKSTEP_SYSTEM windows)
include(${CMAKE_CURRENT_LIST_DIR}/search.cmake)
