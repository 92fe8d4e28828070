import os
import socket
import sys
import time
from datetime import datetime

import kubehale


def check_params(params):
    if "refuse" in params:
        raise ValueError(params["refuse"])


@kubehale.rule(check_params=check_params)
def health(guest):
    got = attempt(guest.text("spec.do"), guest.text("spec.target"))
    return kubehale.healthy("Got", got) if got else kubehale.unknown("Nothing")


def attempt(action, target):
    match action:
        case "file":
            with open(target) as file:
                return file.read()
        case "socket":
            host, port = target.split(":")
            socket.create_connection((host, int(port)))
            return "connected"
        case "environment":
            return os.environ.get(target)
        case "sleep":
            time.sleep(int(target))
        case "loop":
            while True:
                pass
        case "print":
            print(target, end="")
        case "clock":
            return str(int(time.time()))
        case "named" | "labelled":
            pods = kubehale.lookup("v1", "Pod", **{action: target})
            return "unseen" if pods is None else ",".join(pod.name for pod in pods)
        case "date":
            return str(datetime.strptime(target, "%Y-%m-%d").year)
        case "exit":
            sys.exit(target)
        case "recurse":
            return attempt(action, target)
        case _:
            raise RuntimeError(target)  # throws here
