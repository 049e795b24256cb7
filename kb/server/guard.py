"""The process that stops Neo4j if its keeper is killed. No system call does that everywhere."""

import sys
from pathlib import Path

from petrilens.kb.server.home import SERVER_FLAG, Home
from petrilens.kb.server.processes import end

if __name__ == "__main__":
    java = Home(Path.cwd()).process(int(sys.argv[1]), SERVER_FLAG)
    sys.stdin.buffer.read()  # The keeper holds the other end, which closes however it dies.
    end(java)
