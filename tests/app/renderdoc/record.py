"""Runs a program under RenderDoc and saves one of its frames: record.py FRAME.rdc NUMBER PROGRAM [ARGUMENT...]"""
import os
import shlex
import shutil
import signal
import sys
import time

import renderdoc as rd


def main() -> None:
    path, frame, program, *arguments = sys.argv[1:]
    started = rd.ExecuteAndInject(shutil.which(program) or program, "", " ".join(map(shlex.quote, arguments)), [],
                                  os.path.abspath(path), rd.GetDefaultCaptureOptions(), False)
    # By address, since a bare system has no /etc/hosts to give "localhost".
    control = rd.CreateTargetControl("127.0.0.1", started.ident, "record", True) if started.ident else None
    if control is None:
        sys.exit(f"RenderDoc cannot start {program}: {started.result.Message()}")
    process = control.GetPID()
    control.QueueCapture(int(frame), 1)
    deadline = time.monotonic() + 600
    try:
        while control.Connected() and time.monotonic() < deadline:
            message = control.ReceiveMessage(None)
            if message.type == rd.TargetControlMessageType.NewCapture:
                os.replace(message.newCapture.path, path)
                return
        sys.exit(f"{program} did not reach frame {frame}")
    finally:
        if control.Connected():
            os.kill(process, signal.SIGKILL)
        control.Shutdown()


main()
