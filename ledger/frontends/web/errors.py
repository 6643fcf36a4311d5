"""Every failure as `{"error": SENTENCE}`."""

import logging
import traceback
from typing import Any

from litestar import Response
from litestar.exceptions import HTTPException, SerializationException, ValidationException

from ledger.frontends.web.access import ADMITS, WebRequest
from ledger.frontends.web.protection import TOO_LARGE
from ledger.service.access.links import without_tokens
from ledger.service.drafts import Conflict
from ledger.service.filing.submissions import storable
from ledger.service.starting.lobbies import WrongToken
from ledger.service.workers import WorkerFault
from ledger.util.errors import LedgerError, NotFound, StoreError

log = logging.getLogger("supremacy")
_UNAVAILABLE = "The server cannot use its store just now. Try again shortly."
_FAULT = "The server met a fault of its own. Tell whoever runs it."


def log_failure(what: str, error: BaseException) -> None:
    """An unforeseen error's own words might quote a secret, so only its place is logged."""
    what = without_tokens(what)
    if isinstance(error, LedgerError):
        log.error("%s: %s", what, without_tokens(str(error)))
    elif isinstance(error, WorkerFault):
        log.error("%s: a fault in the program, %s", what, error)
    else:
        place = "".join(traceback.format_tb(error.__traceback__)).rstrip()
        log.error("%s: %s, which is a fault in the program.\n%s", what, type(error).__name__, place)


def error_response(request: WebRequest, error: Exception) -> Response[dict[str, Any]]:
    if isinstance(error, HTTPException) and error.status_code == 400:
        error = _refusal_of_caller(request) or error
    if isinstance(error, HTTPException) and error.status_code < 500:
        body = {"error": _sentence(error)}
        return Response(body, status_code=error.status_code, headers=error.headers)
    if isinstance(error, Conflict):
        return Response({"error": str(error), "draft": error.draft}, status_code=409)
    if isinstance(error, LedgerError) and not isinstance(error, StoreError):
        status = (
            401 if isinstance(error, WrongToken) else 404 if isinstance(error, NotFound) else 400
        )
        return Response({"error": storable(error.message)}, status_code=status)
    log_failure(f"{request.method} {without_tokens(request.scope['path'])!a:.200}", error)
    if isinstance(error, StoreError):
        return Response({"error": _UNAVAILABLE}, status_code=503, headers={"Retry-After": "5"})
    return Response({"error": _FAULT}, status_code=500)


def _refusal_of_caller(request: WebRequest) -> Exception | None:
    """Litestar reads a request before its route does, but a wrong link is to be answered first."""
    handler = request.scope.get("route_handler")
    try:
        if handler and ADMITS in handler.opt:
            handler.opt[ADMITS](request)
    except (HTTPException, LedgerError) as refusal:
        return refusal
    return None


def _sentence(error: HTTPException) -> str:
    if error.status_code == 413:
        return TOO_LARGE
    if isinstance(error, ValidationException) and isinstance(error.extra, list):
        faults = (f"{each.get('key', 'body')}: {each['message']}" for each in error.extra)
        return storable(f"The request is not valid. {'; '.join(faults):.300}.")
    if isinstance(error.__cause__, SerializationException):
        return storable(f"The request is not valid JSON: {error.detail:.200}.")
    return storable(error.detail)
