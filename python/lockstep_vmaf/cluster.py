"""Starts a Ray that keeps to this machine, or joins a cluster."""

import logging
import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import mock
from urllib.parse import urlsplit

import ray
from ray.exceptions import RayError

from . import Error, gpus

_CONNECT_TIMEOUT_SECONDS = 30
_OBJECT_STORE_BYTES = 256 << 20  # This is small, since only chunks pass through the object store.


@contextmanager
def on_loopback() -> Iterator[None]:
    """Nodes that start within this listen on loopback only, and contact no other host."""
    # Despite its name, the first variable applies everywhere. Without it, Ray takes the address that routes to 8.8.8.8.
    variables = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
    with (
        mock.patch.dict(os.environ, variables),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),  # Ray read the variable on import.
        # Even with the dashboard and statistics off, this server asks the clouds' metadata addresses where it is.
        # No setting stops it. A Ray that renames it fails here, before anything starts.
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        yield


@contextmanager
def connected(address: str | None, cpus: int | None = None, *, with_gpus: bool = False) -> Iterator[bool]:
    """Joins the cluster at `address`, or else starts a local Ray, and says whether it did.

    A program that is connected already stays so.
    """
    if ray.is_initialized():
        yield False
        return
    with on_loopback():  # A driver that joins a cluster still takes its node's address.
        try:
            with _keeping_sigterm():
                if address is None:
                    _start(cpus, gpus.count_for_ray() if with_gpus else None)
                else:
                    _join(address)
            yield address is None
        finally:
            ray.shutdown()


@contextmanager
def _keeping_sigterm() -> Iterator[None]:
    """Ray takes SIGTERM over as it starts, and would end the program with a stack trace."""
    handler = signal.getsignal(signal.SIGTERM)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    try:
        yield
    except SystemExit as stop:  # The signal came while Ray had it.
        if stop.code == signal.SIGTERM:
            handler(signal.SIGTERM, None)
        raise
    finally:
        signal.signal(signal.SIGTERM, handler)


def _start(cpus: int | None, gpu_count: int | None) -> None:
    ray.init(
        "local",
        num_cpus=cpus,
        num_gpus=gpu_count,
        resources={"TPU": 0},  # Ray would ask Google's metadata server about any TPU that it finds.
        object_store_memory=_OBJECT_STORE_BYTES,
        include_dashboard=False,
        logging_level=logging.ERROR,
    )


def _join(address: str) -> None:
    try:
        if address != "auto":
            _check_reachable(address)
        ray.init(address, logging_level=logging.ERROR)
    except (OSError, ValueError, RuntimeError, RayError) as error:
        raise Error(f"cannot join the cluster at {address!r}: {error}") from None


def _check_reachable(address: str) -> None:
    """Fails early if nothing listens at the address, since Ray would keep trying for many minutes."""
    parts = urlsplit(address if "://" in address else f"//{address}")
    if not parts.hostname or not parts.port:
        raise ValueError("an address is HOST:PORT or auto")
    socket.create_connection((parts.hostname, parts.port), _CONNECT_TIMEOUT_SECONDS).close()
