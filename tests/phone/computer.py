"""What a test can do with a phone from the computer that it is plugged into."""

import os
import shlex
import subprocess
import sys
import time

from droidconc.targets.device.phone import connect


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


class Computer:
    """This very computer, with a real phone. `Lab` is the same with a simulated one."""

    module = "droidconc"
    options = ()  # What droidconc needs to be told to run an app here.

    def __init__(self, folder):
        phone = connect(None)
        self.folder, self.serial, self.root_form = folder, phone.serial, phone.root_form
        self.env = dict(os.environ)

    def command(self, *words):
        """The command line that runs `words` on the computer."""
        return list(map(str, words))

    def droidconc_command(self, *arguments):
        return self.command(sys.executable, "-m", self.module, *arguments)

    def start(self, *arguments, stdin=subprocess.DEVNULL, **env):
        streams = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(self.droidconc_command(*arguments), env=self.env | env, text=True, **streams)

    def droidconc(self, *arguments, **options):
        return self.finish(self.start(*arguments, **options))

    def finish(self, process):
        out, err = process.communicate(timeout=600)
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def signal(self, process, number):
        process.send_signal(number)

    def adb(self, *arguments):
        command = self.command("adb", *arguments)
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=60, check=False).stdout

    def shell(self, line):
        return self.adb("-s", self.serial, "shell", line).strip()

    def as_root(self, line):
        return self.shell(self.root_form.format(shlex.quote(line)))
