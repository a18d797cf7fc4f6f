"""The host's own log: JSON lines in a rotating file. Stdout belongs to Chrome."""

import logging
from logging.handlers import RotatingFileHandler

import structlog

from hailhost.paths import Home, ensure_private


def log_to_file(home: Home) -> None:
    handler: logging.Handler
    try:
        path = ensure_private(home.logs) / "host.log"
        handler = RotatingFileHandler(path, maxBytes=2_000_000, backupCount=3, encoding="utf-8")
    except OSError:
        handler = logging.StreamHandler()
    logging.basicConfig(level=logging.WARNING, format="%(message)s", handlers=[handler])
    logger = logging.getLogger("hailhost")
    logger.setLevel(logging.INFO)
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ],
        logger_factory=lambda *_: logger,
        cache_logger_on_first_use=True,
    )
