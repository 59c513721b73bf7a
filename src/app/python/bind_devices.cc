// Binds the list of GPUs, and what a batch's worker needs to find the one that Ray gave it.
#include "app/options/command_line.h"
#include "app/python/bindings.h"
#include "app/python/cuda_frames.h"
#include "engine/devices.h"

namespace lockstep::python {
namespace {

// Returns a tuple for each GPU: its index, whether it is integrated, and its PCI address or None. Software
// devices are left out.
nb::list list_gpus(nb::handle backend) {
  const std::string name = from_python(backend);
  std::vector<DeviceInfo> devices;
  std::vector<gpu::PciAddress> addresses;
  {
    const GilReleased released;
    devices = devices_worth_trying(name);
    if (!devices.empty()) addresses = pci_addresses(name);
  }
  addresses.resize(devices.size());
  nb::list gpus;
  for (const DeviceInfo& device : devices) {
    if (device.kind == DeviceKind::kSoftware) continue;
    nb::object place = nb::none();
    if (const gpu::PciAddress& address = addresses.at(device.index))
      place = nb::make_tuple(address->at(0), address->at(1), address->at(2));
    gpus.append(nb::make_tuple(device.index, device.kind == DeviceKind::kIntegrated, place));
  }
  return gpus;
}

// Returns a tuple of the back end that the flags name, whether they choose a device, and the back ends that
// they allow.
nb::tuple device_request(const nb::list& words) {
  const options::DeviceRequest request = options::parse_options(each_from_python(words)).device;
  nb::list allowed;
  for (const std::string_view backend : backend_names()) {
    if (!request.forbidden.contains(backend)) allowed.append(to_python(std::string(backend)));
  }
  const bool chooses =
      request.index || !request.index_of.empty() || request.gpumask != 0 || request.backend == "cpu";
  return nb::make_tuple(to_python(request.backend), chooses, allowed);
}

}  // namespace

void bind_devices(nb::module_& module) {
  module.def("empty_cache", empty_cache,
             "Frees the GPU memory, 1.5 GiB at most on each, that is kept for later calls.");
  module.def("list_gpus", list_gpus);
  module.def("device_request", device_request);
}

}  // namespace lockstep::python
