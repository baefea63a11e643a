"""A process's memory use, as Linux reports it."""
import re
from pathlib import Path


def _read_megabytes(process, field):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+)", status)[1]) / 1024


def get_resident_megabytes(process):
    return _read_megabytes(process, "VmRSS")


def get_peak_megabytes(process):
    return _read_megabytes(process, "VmHWM")
