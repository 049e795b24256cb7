"""Remake `neo4j.lock`, which pins every jar by size and SHA-256. It needs Maven on the PATH.

python -m petrilens.kb.server.relock 2026.08.1 5.24.0 > neo4j.lock
"""

import hashlib
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

_PROJECT = """<project><modelVersion>4.0.0</modelVersion>
<groupId>lock</groupId><artifactId>lock</artifactId><version>1</version><dependencies>
<dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId>
<version>{server}</version></dependency>
<dependency><groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId>
<version>{browser}</version></dependency>
</dependencies></project>"""


def lock_lines(server: str, browser: str) -> Iterator[str]:
    """One line a jar: its path in a Maven repository, which spells its coordinates; size; hash."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "pom.xml").write_text(_PROJECT.format(server=server, browser=browser))
        options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout", "-DoutputDirectory=jars"]
        command = ["mvn", "--quiet", "dependency:copy-dependencies", *options]
        subprocess.run(command, cwd=scratch, check=True, stdout=sys.stderr)
        root = Path(scratch, "jars")
        for jar in sorted(root.rglob("*.jar")):
            data = jar.read_bytes()
            path = jar.relative_to(root).as_posix()
            yield f"{path} {len(data)} {hashlib.sha256(data).hexdigest()}"


if __name__ == "__main__":
    print(*lock_lines(*sys.argv[1:]), sep="\n")
