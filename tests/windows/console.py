"""`console.py PID` presses Ctrl-C in the console of that process."""

import ctypes
import signal
import sys

if __name__ == "__main__":
    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    kernel.FreeConsole()
    if not (
        kernel.AttachConsole(int(sys.argv[1]))
        and kernel.SetConsoleCtrlHandler(None, True)  # this process ignores it
        and kernel.GenerateConsoleCtrlEvent(int(signal.CTRL_C_EVENT), 0)
    ):
        raise ctypes.WinError(ctypes.get_last_error())
