"""Where the hosts are installed, and the one condition for starting them."""

import os
import socket
from pathlib import Path

HERE = Path(__file__).parent


def python_of(host):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Run this through script/test-hosts."
    return str(Path(os.environ["VOICE_MIA_HOSTS"], host, "bin/python"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
