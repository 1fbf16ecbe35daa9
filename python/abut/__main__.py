"""The `abut` command."""

import signal
import sys

from . import _core


def main() -> int:
    # Python's own handlers would only run once the command has finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _core._run_command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
