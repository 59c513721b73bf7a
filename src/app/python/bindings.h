// Each function defines a part of lockstep_vmaf._native. python/lockstep_vmaf/_native.pyi has the Python
// signatures.
#pragma once

#include "app/python/interpreter.h"

namespace lockstep::python {

void bind_run(nb::module_& module);
void bind_files(nb::module_& module);
void bind_arrays(nb::module_& module);
void bind_devices(nb::module_& module);
void bind_search(nb::module_& module);

}  // namespace lockstep::python
