import sys

import anyio

from hailhost.host.main import run_host

anyio.run(run_host, "--launched" in sys.argv[1:])
