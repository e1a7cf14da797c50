"""python -m simgood"""

import sys

from simgood.cli import command

if __name__ == "__main__":
    sys.exit(command())
