"""Plays a classic Python bot in the sandbox, as classic_loop.sh does any other.

Starting Python and importing numpy takes far longer than a bot thinks. So this process loads the bot's large libraries
once, and each round is a fork of it that runs the bot's script from the top. The bot's own code never runs here.
"""

from __future__ import annotations

import sys

# The bot's folder must not be searched while we load: one of its files may be named like a module that we need.
if sys.path[:1] == [""]:
    del sys.path[0]

import ast
import atexit
import builtins
import contextlib
import gc
import importlib
import io
import os
import signal
import types

LIBRARIES = {"numpy", "pandas", "scipy", "sklearn"}
TABLE = "/tmp/.table"
ANSWER = "/tmp/.answer"


def modules_in(source: bytes) -> list[str]:
    """What a file imports. Some parts of a library, such as `numpy.random`, load only when they are first named."""
    nodes = list(ast.walk(ast.parse(source)))
    names: list[str] = []
    imported: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
            imported.update({alias.asname or alias.name: alias.name for alias in node.names})
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names += [node.module] + [f"{node.module}.{alias.name}" for alias in node.names]
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in imported:
            names.append(f"{imported[node.value.id]}.{node.attr}")
    return names


def wanted_modules(folder: str) -> list[str]:
    """What the Python files in the bot's folder and below it import."""
    names: list[str] = []
    paths = [os.path.join(inside, name) for inside, _, files in os.walk(folder) for name in files]
    for path in sorted(paths):
        if path.endswith(".py"):
            with contextlib.suppress(Exception), open(path, "rb") as file:
                names += modules_in(file.read())
    return names


def own_modules(folder: str) -> set[str]:
    """The names that an import would find in the bot's folder."""
    names = os.listdir(folder)
    packages = {name for name in names if os.path.exists(os.path.join(folder, name, "__init__.py"))}
    return packages | {name[:-3] for name in names if name.endswith(".py")}


def load_libraries(folder: str) -> None:
    libraries = LIBRARIES - own_modules(folder)
    for name in wanted_modules(folder):
        if name.partition(".")[0] in libraries:
            # An import that fails here fails again in the bot, which is where its author should see it.
            with contextlib.suppress(Exception):
                importlib.import_module(name)


def run_script(script: str, shadowed: list[str]) -> None:
    """Runs the script as `python script` would."""
    for descriptor, path, flags in ((0, TABLE, os.O_RDONLY), (1, ANSWER, os.O_WRONLY)):
        opened = os.open(path, flags)
        os.dup2(opened, descriptor)
        os.close(opened)
    # The module `random` takes a new seed in a fork by itself, but numpy does not.
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    for name in shadowed:
        del sys.modules[name]
    loaded_before = set(sys.modules)

    path = os.path.abspath(script)
    sys.argv = [script]
    folder = os.path.dirname(path)
    sys.path.insert(0, folder)
    main = types.ModuleType("__main__")
    vars(main).update(__file__=path, __builtins__=builtins)
    sys.modules["__main__"] = main
    try:
        with open(path, "rb") as file:
            code = compile(file.read(), path, "exec", dont_inherit=True)
        exec(code, vars(main))
    except SystemExit as stop:
        if stop.code is not None and not isinstance(stop.code, int):
            print(stop.code, file=sys.stderr)
    except BaseException as error:
        frames = error.__traceback__.tb_next if error.__traceback__ else None
        sys.excepthook(type(error), error.with_traceback(frames), frames)
    shut_down(folder, [main, *(module for name, module in list(sys.modules.items()) if name not in loaded_before)])


def shut_down(folder: str, modules: list[types.ModuleType]) -> None:
    """Does what Python does at its exit, but only for the bot's objects. Doing it for pandas takes far too long."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    for module in modules:
        if str(getattr(module, "__file__", "")).startswith(folder):
            # Objects go before the modules and the classes that their `__del__` may need.
            for name, value in reversed(list(vars(module).items())):
                if not isinstance(value, (types.ModuleType, type, types.FunctionType)) and not name.startswith("__"):
                    delattr(module, name)
            value = None
    gc.collect()
    for item in [*gc.get_objects(), sys.stdout, sys.stderr]:
        if isinstance(item, io.IOBase):
            with contextlib.suppress(Exception):
                item.flush()


def serve(script: str) -> None:
    # This is only ever started in the sandbox. Anywhere else, the kill below would end all of the user's programs.
    if os.getppid() != 1 or os.uname().nodename != "sandbox":
        sys.exit("This runs only in gnumber's sandbox.")
    folder = os.getcwd()
    load_libraries(folder)
    own = own_modules(folder) - {"os", "site", "io", "abc", "codecs", "stat", *sys.builtin_module_names}
    shadowed = [name for name in sys.modules if name.partition(".")[0] in own]
    questions = os.fdopen(os.dup(0), "rb")
    gc.freeze()

    while length := questions.readline():
        with open(TABLE, "wb") as table, open(ANSWER, "wb"):
            table.write(questions.read(int(length)))
        child = os.fork()
        if child == 0:
            try:
                questions.close()
                run_script(script, shadowed)
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        with contextlib.suppress(ProcessLookupError):
            os.kill(-1, signal.SIGKILL)
        with open(ANSWER, "rb") as answer:
            os.write(1, answer.readline(1000).rstrip(b"\n") + b"\n")


serve(sys.argv[1])
