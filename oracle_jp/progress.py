"""Runs a long call so that it can be watched and interrupted."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from threading import Event, Thread
from typing import Any

from oracle_jp.connection import Session
from oracle_jp.errors import CANCELLED, JpError, translated

OnProgress = Callable[[str, float | None], None]
_POLL_SECONDS = 0.5


def call_watched(
    session: Session, procedure: str, arguments: Mapping[str, Any], run_name: str | None, on_progress: OnProgress | None
) -> None:
    """Calls a procedure, and reports the stage of `run_name` and the share of it that is done."""
    try:
        interruptible(session, lambda: session.call(procedure, **arguments), run_name, on_progress)
    except JpError:
        raise
    except BaseException:
        # Oracle may end a cancelled call without running its exception handlers.
        with suppress(JpError):
            session.call("jp_run.abandon", -CANCELLED, "the run was interrupted")
        raise


def interruptible(
    session: Session, call: Callable[[], Any], run_name: str | None = None, on_progress: OnProgress | None = None
) -> Any:
    """Makes a call on another thread, because Ctrl-C does not reach one that waits on the database."""
    results = []
    finished = Event()
    failures: list[BaseException] = []

    def work() -> None:
        try:
            results.append(call())
        except BaseException as error:
            failures.append(error)
        finally:
            finished.set()

    try:
        try:
            Thread(target=work, daemon=True).start()
        except RuntimeError:
            work()  # No thread is to be had, as when memory is short.
        if not finished.wait(_POLL_SECONDS) and run_name and on_progress:
            _watch(session, run_name, on_progress, finished)
        while not finished.wait(_POLL_SECONDS):
            pass
    except BaseException:
        _cancel(session, finished)
        raise
    if failures:
        raise failures[0]
    return results[0]


def _watch(session: Session, run_name: str, on_progress: OnProgress, finished: Event) -> None:
    # A database that allows no second session still runs the call.
    with suppress(JpError), ExitStack() as stack:
        if (watcher := session.another()) is None:
            return
        stack.enter_context(watcher)
        query = "select stage, progress from jp_run_data where running_name = :run_name and stage is not null"
        while not finished.is_set():
            for stage, share in watcher.rows(query, {"run_name": run_name}):
                on_progress(stage, share)
            finished.wait(_POLL_SECONDS)


def _cancel(session: Session, finished: Event) -> None:
    while not finished.is_set():
        try:
            with suppress(JpError), translated():
                session.connection.cancel()
            finished.wait(2)
        except KeyboardInterrupt:
            # A server may never answer. The embedded database soon does, and must not be closed under the call.
            if not session.is_embedded:
                raise
