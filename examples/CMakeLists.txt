# A project of its own, which uses an installed Lockstep: cmake -S examples -B out -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.25)
project(lockstep_examples LANGUAGES C CXX)

find_package(lockstep REQUIRED)

add_executable(score_c score.c)
target_link_libraries(score_c PRIVATE lockstep::vmaf)

add_executable(score_cpp score.cc)
target_link_libraries(score_cpp PRIVATE lockstep::lockstep)
