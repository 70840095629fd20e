"""Builds and runs the programs of README.md in a new Maven project, with the installed jars.

A `java` block whose fence names a file is a program, and the `text` block after it is what it
prints. The `xml` block is the project's dependency.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

README = Path(__file__).with_name("README.md").read_text("utf-8")
PARENT = Path(__file__).with_name("pom.xml").read_text("utf-8")
PROGRAM = re.compile(r"^```java (\w+)\.java\n(.*?)^```\n.*?^```text\n(.*?)^```", re.M | re.S)


def plugin(name: str) -> str:
    """The plugin in the version that the build has fetched already."""
    return f"<plugin>{find(f'<artifactId>{name}</artifactId>.*?</version>', PARENT)}</plugin>"


def find(pattern: str, text: str) -> str:
    return str(re.findall(pattern, text, re.S)[0])


def main() -> None:
    programs = PROGRAM.findall(README)
    if not programs:
        sys.exit("README.md has no program")
    dependency = find(r"```xml\n(.*?)```", README)
    plugins = [plugin(f"maven-{name}-plugin") for name in ("compiler", "resources", "dependency")]
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        (project / "pom.xml").write_text(f"""<project>
            <modelVersion>4.0.0</modelVersion>
            <groupId>example</groupId><artifactId>readme</artifactId><version>1</version>
            <properties>
              <maven.compiler.release>25</maven.compiler.release>
              <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
            </properties>
            <dependencies>{dependency}</dependencies>
            <build><plugins>{"".join(plugins)}</plugins></build>
            </project>""")
        sources = project / "src/main/java"
        sources.mkdir(parents=True)
        for name, code, _ in programs:
            (sources / f"{name}.java").write_text(code, "utf-8")
        shutil.copytree(Path(__file__).with_name(".mvn"), project / ".mvn")
        subprocess.run(["mvn", "--batch-mode", "--quiet", "compile", "dependency:build-classpath",
                        "-Dmdep.outputFile=class-path"], cwd=project, check=True)
        class_path = "target/classes:" + (project / "class-path").read_text("utf-8")
        for name, _, expected in programs:
            printed = subprocess.check_output(
                [Path(os.environ["JAVA_HOME"], "bin/java"), "--enable-native-access=ALL-UNNAMED",
                 "--class-path", class_path, name], cwd=project, text=True, timeout=120)
            if printed != expected:
                sys.exit(f"{name}.java of README.md prints:\n{printed}")
            print(f"ok: {name}.java of README.md")


if __name__ == "__main__":
    main()
