"""Bring one file from an address or a folder, and keep it only if its checksum is right."""

import gzip
import logging
import re
import sys
import zlib
from pathlib import Path
from typing import NamedTuple

import pooch
import requests
from tqdm import tqdm

from slotwise.errors import SlotwiseError


class Origin(NamedTuple):
    address: str  # Or a path.
    is_mirror: bool = False  # Which may keep the file gzipped, as `NAME.gz`.

    def __str__(self) -> str:
        """Without any password."""
        return re.sub(r"(?<=://)[^/]*@", "", self.address)


def announce(message: str) -> None:
    print(message, file=sys.stderr)


def download(origin: Origin, target: Path, sha256: str) -> None:
    def transfer(address: str, draft: str, _pooch: object) -> None:
        try:
            _copy(address, Path(draft))
        except FileNotFoundError:
            if not origin.is_mirror:
                raise
            _copy(f"{address}.gz", Path(draft))
            Path(draft).write_bytes(gzip.decompress(Path(draft).read_bytes()))

    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(origin.address, f"sha256:{sha256}", target.name, target.parent, downloader=transfer)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        where = "Check the mirror" if origin.is_mirror else "SLOTWISE_MIRROR can name a copy to use"
        raise SlotwiseError(f"{origin}: cannot fetch: {_cause(error)}. {where}.") from None


def _copy(address: str, target: Path) -> None:
    if "://" not in address:
        target.write_bytes(Path(address).read_bytes())
        return
    name = "/".join(address.split("/")[-2:])
    with tqdm(desc=name, total=1, unit="B", unit_scale=True, leave=False, disable=None) as bar:
        try:
            pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 14)(address, target, None)
        except requests.HTTPError as error:
            if error.response is not None and error.response.status_code == requests.codes.not_found:
                raise FileNotFoundError from None
            raise


def _cause(error: Exception) -> str:
    match error:
        case FileNotFoundError():
            return "there is no such file"
        case requests.HTTPError(response=requests.Response() as response):
            return f"the server answered {response.status_code} {response.reason}"
        case requests.ConnectionError() | requests.Timeout():
            return "the server cannot be reached"
        case requests.RequestException() if isinstance(error, ValueError):
            return "it is not an http or https address"
        case ValueError():
            return "its checksum is not the one in the catalogue"
        case OSError(filename=str(name), strerror=str(reason)):
            return f"{name}: {reason}"
    return "the file arrived damaged"
