#include "app/python/interpreter.h"

#include <exception>
#include <filesystem>
#include <map>
#include <mutex>
#include <thread>

#include "app/options/devices.h"
#include "app/options/strictness.h"
#include "app/python/cuda_frames.h"
#include "core/usage_error.h"

namespace lockstep::python {
namespace {

nb::object from_errors(const char* name) { return nb::module_::import_("lockstep_vmaf.errors").attr(name); }

nb::dict fields_of(const Diagnostic& diagnostic) {
  nb::dict fields;
  for (const auto& [name, value] : diagnostic.fields) {
    const std::string* text = std::get_if<std::string>(&value);
    const int64_t* whole = std::get_if<int64_t>(&value);
    fields[name.c_str()] = text != nullptr    ? nb::object(to_python(*text))
                           : whole != nullptr ? nb::cast(*whole)
                                              : nb::cast(std::get<double>(value));
  }
  return fields;
}

void set_error(const char* type, const Diagnostic& diagnostic, std::errc code) {
  const nb::object error = from_errors(type)(to_python(diagnostic.message), static_cast<int>(code),
                                             to_python(diagnostic.code), fields_of(diagnostic));
  PyErr_SetObject(error.type().ptr(), error.ptr());
}

// While Python exits, it ends a daemon thread that asks for the GIL by unwinding its stack, which would abort
// the process in our destructors. So the thread sleeps instead, as Python 3.14 makes it do.
void take_gil(PyThreadState* thread) {
  try {
    PyEval_RestoreThread(thread);
  } catch (...) {
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

// Keeps a device open for the rest of the process, since a driver takes about a second to restart once its
// last device is closed. It is not closed at exit either, when the driver may already be gone.
DeviceHandle kept_open(DeviceHandle device) {
  if (device && device_info(*device).backend == "cuda") return cuda_device(device_info(*device).index);
  static std::mutex mutex;
  static auto& first_of_each = *new std::map<std::pair<std::string, int>, DeviceHandle>();
  const std::scoped_lock lock(mutex);
  if (device) first_of_each.try_emplace({device_info(*device).backend, device_info(*device).index}, device);
  return device;
}

}  // namespace

std::string from_python(nb::handle text_or_path) {
  PyObject* encoded = nullptr;
  if (PyUnicode_FSConverter(text_or_path.ptr(), static_cast<void*>(&encoded)) == 0) throw nb::python_error();
  return nb::steal<nb::bytes>(encoded).c_str();
}

std::vector<std::string> each_from_python(const nb::list& texts) {
  std::vector<std::string> all;
  for (const nb::handle text : texts) all.push_back(from_python(text));
  return all;
}

nb::str to_python(std::string_view text) {
  PyObject* decoded = PyUnicode_DecodeFSDefaultAndSize(text.data(), std::ssize(text));
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

nb::list to_list(std::span<const std::string> texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_python(text));
  return list;
}

nb::object to_python(const Diagnostic& diagnostic) {
  return from_errors("Diagnostic")(to_python(name_of(diagnostic.severity)), to_python(diagnostic.code),
                                   fields_of(diagnostic), to_python(diagnostic.message));
}

void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const UsageError& error) {
      set_error("UsageError", error.diagnostic(), std::errc::invalid_argument);
    } catch (const Error& error) {
      set_error("Error", error.diagnostic(), error.code());
    } catch (const std::system_error& error) {
      set_error("Error", {.message = error.what()}, static_cast<std::errc>(error.code().value()));
    }
  });
}

job::Hooks hooks_for(const options::Arguments& arguments) {
  job::Hooks hooks =
      options::hooks_for(arguments.device, [strict = arguments.strict](const Diagnostic& diagnostic) {
        if (strict) options::throw_if_warning(diagnostic);
        const nb::gil_scoped_acquire gil;
        from_errors("report")(to_python(diagnostic));
      });
  hooks.select_device = [select = hooks.select_device](const auto&... needs) {
    return kept_open(select(needs...));
  };
  return hooks;
}

GilReleased::GilReleased() : checkpoint_([this] { handle_signals(); }), thread_(PyEval_SaveThread()) {}

GilReleased::~GilReleased() { take_gil(thread_); }

void GilReleased::handle_signals() {
  // Signals are checked only this often, since each check may have to wait for another thread to give up the
  // GIL.
  constexpr std::chrono::milliseconds kInterval(100);
  if (std::chrono::steady_clock::now() < next_look_) return;
  take_gil(thread_);
  const std::exception_ptr raised =
      PyErr_CheckSignals() != 0 ? std::make_exception_ptr(nb::python_error()) : nullptr;
  PyEval_SaveThread();
  next_look_ = std::chrono::steady_clock::now() + kInterval;
  if (raised) std::rethrow_exception(raised);
}

std::string decoder_module() {
  const std::filesystem::path own =
      from_python(nb::module_::import_("lockstep_vmaf._native").attr("__file__"));
  return (own.parent_path() / "decoder.so").string();
}

job::Observer interruptible() {
  return {.should_stop = [] {
    video::Checkpoint::pass();
    return false;
  }};
}

}  // namespace lockstep::python
