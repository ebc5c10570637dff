"""The folder that a frame is dumped into."""
import hashlib
import json
import os
import time
from typing import Any, Dict, Optional

Table = Dict[str, Any]


class Refusal(Exception):
    """Names what cannot be carried over."""


class Folder:
    def __init__(self, path: str, shared: bool = False) -> None:
        if not shared:
            os.makedirs(path)
        self.path = path

    @staticmethod
    def digest(data: bytes) -> str:
        return hashlib.sha256(data).hexdigest()[:12]

    def write(self, name: str, data: bytes) -> None:
        """It appears whole, since another process may be waiting for it."""
        unfinished = os.path.join(self.path, "unfinished-{}".format(os.getpid()))
        with open(unfinished, "wb") as file:
            file.write(data)
        os.replace(unfinished, os.path.join(self.path, name))

    def save(self, stem: str, extension: str, data: bytes) -> str:
        """Named by its content, so that draws share it, and no name from the capture reaches a path."""
        name = "{}-{}.{}".format(stem, self.digest(data), extension)
        if not os.path.exists(os.path.join(self.path, name)):
            self.write(name, data)
        return name

    def read(self, name: str) -> bytes:
        with open(os.path.join(self.path, name), "rb") as file:
            return file.read()

    def publish(self, name: str, table: Table) -> None:
        self.write(name, json.dumps(table, ensure_ascii=False).encode("utf-8", "replace"))

    def wait_for(self, name: str, writer: Any) -> Optional[Table]:
        """None if that process ends without publishing it."""
        while writer.poll() is None and not os.path.exists(os.path.join(self.path, name)):
            time.sleep(0.02)
        if not os.path.exists(os.path.join(self.path, name)):
            return None
        table: Table = json.loads(self.read(name).decode("utf-8"))
        return table
