"""The line to `luigid`."""

import time
from typing import Any

from luigi.rpc import RemoteScheduler, RPCError

from lateen.workflows.settings import on_command_line, say

_OUTAGE_SECONDS = 300
_DISPENSABLE = ("ping", "add_worker", "set_task_status_message", "set_task_progress_percentage")


class Connection(RemoteScheduler):
    """Fails at once if there is no scheduler to begin with, and waits for one that goes away later."""

    worker_list: Any  # Luigi adds the scheduler's methods at import.

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self._rpc_retry_attempts, self._rpc_log_retries = 1, False
        if not self.answers():
            raise self._unanswered()

    def answers(self) -> bool:
        self._patience = 0
        try:
            return "paused" in self._request("/api/is_paused", {})
        except (RPCError, SystemExit, ValueError, LookupError, TypeError):  # Also a bad address, or another server.
            return False
        finally:
            self._patience = _OUTAGE_SECONDS

    def _fetch(self, url_suffix: str, body: Any) -> str:
        for waited in range(self._patience + 1):
            time.sleep(min(waited, 1))
            try:
                return super()._fetch(url_suffix, body)
            except RPCError:
                if url_suffix.endswith(_DISPENSABLE):
                    return '{"response": null}'
                if self._patience and not waited:
                    say(f"The scheduler at {self._url} has gone; waiting {self._patience // 60} minutes for it.")
        raise self._unanswered()

    def _unanswered(self) -> BaseException:
        message = f"No scheduler answers at {self._url}. Add --local-scheduler, or start one with `lateen ui`."
        return (SystemExit if on_command_line() else RPCError)(message)
