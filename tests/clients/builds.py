"""Each function compiles a generated client with our program, and returns the command to run it."""

import os
import shutil
import sys
from pathlib import Path

from openapi.clients import QUICK_START
from tests.support.servers import ROOT, run
from tests.support.tools import give_up, need, node_modules

HERE = Path(__file__).parent


def go(client, models):
    project = shutil.copytree(HERE / "go", client / "check", dirs_exist_ok=True)
    (project / "api").mkdir(exist_ok=True)
    for source in client.glob("*.go"):
        shutil.copy(source, project / "api")
    (project / "go.mod").write_text("module check\n\ngo 1.23\n")
    makers = "".join(f'"{name}": func() any {{ return new(api.{name}) }},\n' for name in models)
    header = 'package main\nimport api "check/api"\n'
    listing = f"{header}var models = map[string]func() any{{\n{makers}}}"
    (project / "models.go").write_text(listing)
    # Without optimising, a first build takes much less time.
    run(need("go"), "build", "-gcflags=all=-N -l", "-buildvcs=false", cwd=project, CGO_ENABLED="0")
    return [project / "check"]


def typescript_fetch(client, models):
    modules = node_modules(ROOT / "openapi/examples/typescript")
    (client / "node_modules").symlink_to(modules)
    shutil.copy(HERE / "typescript/main.ts", client)
    flags = ["--strict", "--skipLibCheck", "--target", "es2022", "--module", "commonjs"]
    run(modules / ".bin/tsc", *flags, "--types", "node", "main.ts", cwd=client)
    return [need("node"), client / "main.js"]


def python(client, models):
    return [sys.executable, shutil.copy(HERE / "python/main.py", client)]


def dart(client, models):
    parts = "".join(f"part 'model/{path.name}';\n" for path in client.glob("lib/model/*.dart"))
    readers = "".join(f"'{name}': {name}.fromJson," for name in models)
    listing = f"{parts}final models = <String, Object? Function(dynamic)>{{{readers}}};"
    program = (HERE / "dart/main.dart").read_text()
    main = client / "lib/main.dart"
    main.write_text(program.replace("// The test lists the models here.", listing))
    (client / "pubspec.yaml").unlink(missing_ok=True)  # or Dart would fetch its packages
    return [need("dart"), "--enable-asserts", main]


def kotlin(client, models):
    sources = [client / "src/main/kotlin/org/openapitools/client/models", HERE / "kotlin"]
    gson, classes = class_path("gson"), client / "classes"
    quick = [f"-J{flag}" for flag in QUICK_START]
    run(need("kotlinc"), *quick, "-nowarn", "-cp", gson, "-d", classes, *sources)
    return [need("kotlin"), *quick, "-J-Dfile.encoding=UTF-8", "-cp", f"{gson}:{classes}", "MainKt"]


def java(client, models):
    libraries = class_path("gson", "okio", "jsr305", "geronimo-annotation-1.3-spec")
    package, classes = client / "src/main/java/org/openapitools/client", client / "classes"
    sources = [*package.glob("model/*.java"), *HERE.glob("java/*.java")]
    sources += [package / "JSON.java", package / "ApiException.java"]
    quick = [f"-J{flag}" for flag in QUICK_START]
    run(need("javac"), *quick, "-encoding", "UTF-8", "-cp", libraries, "-d", classes, *sources)
    return ["java", *QUICK_START, "-Dfile.encoding=UTF-8", "-cp", f"{libraries}:{classes}", "Main"]


def class_path(*names):
    jars = [Path(f"/usr/share/java/{name}.jar") for name in names]
    for jar in jars:
        if not jar.exists():
            give_up(f"{jar} is not installed")
    return os.pathsep.join(map(str, jars))
