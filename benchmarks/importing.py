"""Times the import of a million rows: python benchmarks/importing.py

Each table goes through the real command, start-up included, and then through the dialog.
Memory is measured on Linux and macOS.
"""

import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import openpyxl
from timing import report

ROWS = 1_000_000


def write_tables(folder):
    """Each table's path and options. Rows are made one by one, to keep this process small."""
    rng = np.random.default_rng(1)
    arms, noise = rng.integers(10, size=ROWS), rng.normal(size=ROWS)

    def write(name, header, rest):
        with (folder / name).open("w", encoding="utf-8") as file:
            file.write(f"{header}\n")
            file.writelines(f"u{row}{rest(row)}\n" for row in range(ROWS))
        return folder / name

    def event(row):
        return f",2025-03-01 10:{row % 60:02},Café {arms[row]},{'ab'[row % 2]}"

    clicks = write(
        "clicks.csv", "user,time,arm,device,click", lambda r: f"{event(r)},{noise[r] > 1}"
    )
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    sheet.append(["arm", "reward"])
    for row in range(ROWS):
        sheet.append([f"Café {arms[row]}", round(noise[row], 2)])
    workbook.save(folder / "book.xlsx")
    return {
        "a workbook": (folder / "book.xlsx", []),
        "clicks": (clicks, []),
        "clicks, as a replay with context": (clicks, ["--context", "device"]),
        "rewards that all differ": (
            write(
                "rewards.csv", "user,time,arm,device,reward", lambda r: f"{event(r)},{noise[r]:.6f}"
            ),
            [],
        ),
        "decimal commas": (
            write(
                "commas.csv",
                "user;arm;reward",
                lambda r: f";{arms[r]};{noise[r]:.6f}".replace(".", ","),
            ),
            [],
        ),
        "ten columns of arms": (
            write(
                "wide.csv",
                ",".join(["user", *"ABCDEFGHIJ"]),
                lambda r: f",{r % 5 + 1},,4,2,{arms[r]}" * 2,
            ),
            [],
        ),
    }


def command(path, options):
    """Seconds on the clock and of processor time, and the most megabytes held."""
    line = [sys.executable, "-m", "bandit_desktop", "import", path, "--json", *options]
    started = time.perf_counter()
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, line
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def longest_stalls(paths):
    """The most milliseconds that the window's thread goes unanswered while the dialog reads."""
    from PySide6.QtCore import QEventLoop, QTimer

    from bandit_desktop.gui import theme
    from bandit_desktop.gui.importing import ImportDialog
    from bandit_desktop.gui.window.application import Application

    def stall(path):
        dialog, loop, timer, ticks = ImportDialog(None, path), QEventLoop(), QTimer(interval=5), []
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.timeout.connect(lambda: dialog.is_settled and len(ticks) > 1 and loop.quit())
        dialog.show()
        timer.start()
        loop.exec()
        timer.stop()
        dialog.reject()
        return 1000 * max(later - earlier for earlier, later in pairwise(ticks))

    application = Application()
    application.setQuitOnLastWindowClosed(False)
    theme.apply("light")
    return {path: stall(path) for path in paths}


def main():
    with tempfile.TemporaryDirectory() as folder:
        tables = write_tables(Path(folder))
        for name, (path, options) in tables.items():
            clock, processor, megabytes = min(command(path, options) for _ in range(2))
            report(f"A million rows: {name}", clock, "s", under=3)
            report("  processor time", processor, "s", under=3)
            report("  memory", megabytes, "MB", under=500)
        paths = dict.fromkeys(path for path, _ in tables.values())
        for path, stall in longest_stalls(paths).items():
            report(f"Longest stall of the window, {path.name}", stall, "ms", under=100)


if __name__ == "__main__":
    main()
