#include "app/python/bindings.h"

NB_MODULE(_native, module) {
  using namespace lockstep::python;
  // Objects that a daemon thread or a traceback holds at exit are no fault of ours.
  nb::set_leak_warnings(false);
  translate_errors();
  module.attr("version") = LOCKSTEP_VERSION;
  bind_run(module);
  bind_files(module);
  bind_arrays(module);
  bind_devices(module);
  bind_search(module);
}
