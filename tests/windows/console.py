"""`console.py PID EVENT` presses Ctrl-C (0) or Ctrl-Break (1) in the console of that process."""

import ctypes
import sys

if __name__ == "__main__":
    process, event = map(int, sys.argv[1:])
    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    ignore = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(lambda event: True)
    kernel.FreeConsole()
    if not (
        kernel.AttachConsole(process)
        and kernel.SetConsoleCtrlHandler(ignore, True)
        and kernel.GenerateConsoleCtrlEvent(event, 0)
    ):
        raise ctypes.WinError(ctypes.get_last_error())
