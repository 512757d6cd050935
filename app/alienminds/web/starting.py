"""What either server does once it is listening: it prints its links, and starts its upkeep."""

import threading
from contextlib import suppress

from flask import Flask
from sqlalchemy.exc import DBAPIError

from ..collection.accounts import has_accounts
from ..errors import Refusal
from ..store.home import home, may_be_temporary
from ..store.kept_backups import backup_of_lost_data
from .context import link_key
from .public_address import public_address
from .upkeep import keep_up


def announce(app: Flask, listening: tuple[str, int] | None) -> None:
    """`listening` is None on a Unix socket, where only the proxy knows the address."""
    secret, database = str(app.secret_key), app.extensions["database"]
    base = public_address() or (_local_address(*listening) if listening else "")
    lines = [("Try the experiments", f"{base}/try/{link_key(secret, 'try')}")]
    if has_accounts(database):
        lines.append(("Dashboard", f"{base}/admin/"))
    else:
        lines.append(("Create the first admin", f"{base}/admin/setup/{link_key(secret, 'setup')}"))
    if backup := backup_of_lost_data(database):
        lines.append(
            ("Warning", f"The database is empty. If its data was lost, stop and run: alienminds restore {backup}")
        )
    if warning := may_be_temporary():
        lines.append(("Warning", warning))
    database.engine.dispose()
    lines.append(("Data folder", str(home())))
    print("\nalienminds is running. Press Ctrl+C to stop it.\n")
    print("".join(f"  {name + ':':24}{value}\n" for name, value in lines), flush=True)


def start_upkeep(app: Flask) -> None:
    # From its first connection on, the process notices if the database's files are deleted.
    with suppress(Refusal, DBAPIError), app.extensions["database"].read():
        pass
    threading.Thread(target=keep_up, args=[app], daemon=True).start()


def _local_address(host: str, port: int) -> str:
    return "http://" + host_and_port({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
