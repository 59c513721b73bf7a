"""Finds the GPU that Ray has reserved for a task among the devices of each back end."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from . import Options, _native
from .options import file_words

# Ray sets the variable of the GPU's vendor, whose driver then shows only the reserved one. Vulkan reads none of them.
_MASKS = {"cuda": "CUDA_VISIBLE_DEVICES", "hip": "HIP_VISIBLE_DEVICES", "sycl": "ZE_AFFINITY_MASK"}


class _Gpu(NamedTuple):
    device: int
    is_integrated: bool
    pci_address: tuple[int, int, int] | None


def _listed(backend: str) -> list[_Gpu]:
    return [_Gpu(*gpu) for gpu in _native.list_gpus(backend)]


def _find(backend: str, ray_id: str) -> _Gpu | None:
    gpus = _listed(backend)
    if backend == "vulkan":
        if cuda_gpu := _find("cuda", ray_id):
            return next((gpu for gpu in gpus if gpu.pci_address == cuda_gpu.pci_address), None)
        # Vulkan's own order depends on the display and on layers, whereas the vendors' tools count along the bus.
        gpus.sort(key=lambda gpu: (gpu.is_integrated, gpu.pci_address or ()))
    mask = os.environ.get(_MASKS[backend]) if backend in _MASKS else None
    ids = [str(place) for place in range(len(gpus))] if mask is None else mask.split(",")
    return dict(zip(ids, gpus, strict=False)).get(ray_id)


def ways_to_use(ray_id: str, options: Options) -> Iterator[Options]:
    """Yields the options for each back end that can score on that GPU, the best first.

    Options that already choose a device are left as they are.
    """
    named, chooses_device, allowed = _native.device_request(file_words(options))
    if chooses_device:
        yield options
        return
    # Without its mask, HIP or SYCL may be showing a GPU of another vendor than the reserved one.
    automatic = ["cuda", *(backend for backend in ("hip", "sycl") if _MASKS[backend] in os.environ), "vulkan"]
    for backend in [named] if named != "auto" else [backend for backend in automatic if backend in allowed]:
        if gpu := _find(backend, ray_id):
            # Naming CUDA gives it all that NVDEC can decode. Leaving the others to `auto` keeps their self-check.
            words = (
                [f"--backend={backend}"]
                if backend in (named, "cuda")
                else [f"--no_{other}" for other in allowed if other != backend]
            )
            yield options | {"flags": [*(options.get("flags") or []), *words, f"--device={gpu.device}"]}


def count_for_ray() -> int | None:
    """Returns the number of GPUs for a local Ray, or None to let Ray count them.

    Ray finds only those whose vendor's tools are installed.
    """
    if any(mask in os.environ for mask in _MASKS.values()) or _listed("cuda"):
        return None
    gpus = _listed("vulkan")
    return sum(not gpu.is_integrated for gpu in gpus) or len(gpus) or None
